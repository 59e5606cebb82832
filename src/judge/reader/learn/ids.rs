//! Guesses where the ids stand.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::{Excerpt, MOST_GUESSES};
use crate::judge::reader::board::Drawing;
use crate::judge::reader::layout::{NodeLayout, Place, id_label};
use crate::judge::reader::tokens::{Cut, Shape, Token, label_rank, shapes, tokens};

const LONGEST_LABEL: usize = 3;

/// The id of each board that has one.
type Ids<'a> = BTreeMap<usize, &'a Token<'a>>;

impl Excerpt<'_> {
    /// Layouts without lists, whose ids differ the most from board to board. The likeliest is first.
    pub(super) fn id_guesses(&self, drawings: &[Drawing], cut: Cut) -> Vec<NodeLayout> {
        let nouns = shapes(&tokens("node Node NODE id Id ID state State", 0, cut));
        let mut places = Vec::from_iter(self.id_places());
        places.sort_by_cached_key(|&((ref place, is_name), ref ids)| {
            let distinct = HashSet::<_>::from_iter(ids.values().map(|id| id.text)).len();
            let has_noun = place.label.last().is_some_and(|word| nouns.contains(word));
            let rank = label_rank(&place.label);
            Reverse((distinct, !is_name, has_noun, place.precedes, rank))
        });
        let mut seen = HashSet::new();
        places.retain(|((place, _), ids)| {
            let taken = Vec::from_iter(ids.values().map(|id| id.text.as_ptr()));
            seen.insert((place.precedes, taken))
        });
        let mut separators = vec![Vec::new()];
        if cut != Cut::Columns {
            separators.insert(0, shapes(&tokens(",", 0, cut)));
        }
        let layout = |((id, is_name), ids): ((Place, bool), Ids)| NodeLayout {
            drawings: drawings.to_vec(),
            cut,
            id,
            other_words: is_name.then(|| self.other_words(&ids)),
            separators: separators.clone(),
            ..NodeLayout::default()
        };
        places.into_iter().take(MOST_GUESSES).map(layout).collect()
    }

    /// The ids at each place, if they are numbers, and if they may also be names.
    fn id_places(&self) -> BTreeMap<(Place, bool), Ids<'_>> {
        let mut places: BTreeMap<_, Ids> = BTreeMap::new();
        for (number, gap) in self.gaps.iter().enumerate() {
            for (board, precedes) in [(number, true), (number.wrapping_sub(1), false)] {
                if board >= self.positions.len() {
                    continue;
                }
                // The id is the value that is nearest to its board, so that one is put in last.
                let mut order = Vec::from_iter(0..gap.len());
                order.retain(|&at| gap[at].is_number() || gap[at].is_word());
                if !precedes {
                    order.reverse();
                }
                for at in order {
                    let mut label = Vec::from_iter(id_label(gap, at).take(LONGEST_LABEL));
                    label.reverse();
                    for start in 0..=label.len() {
                        for is_name in [true, !gap[at].is_number()] {
                            let place = (Place::new(&label[start..], precedes), is_name);
                            places.entry(place).or_default().insert(board, &gap[at]);
                        }
                    }
                }
            }
        }
        places
    }

    /// The words that are none of these names.
    fn other_words(&self, ids: &Ids) -> HashSet<Shape> {
        let names = HashSet::<_>::from_iter(ids.values().map(|id| id.shape));
        // Among ids such as `A` and `BC`, `X` and `ID` will come too.
        let is_capitals = |token: &Token| {
            token.text.len() <= 2 && token.text.bytes().all(|c| c.is_ascii_uppercase())
        };
        let has_capitals = ids.values().all(|id| is_capitals(id));
        let is_name =
            |token: &Token| names.contains(&token.shape) || has_capitals && is_capitals(token);
        let others = self.gaps.iter().flatten().filter(|token| !is_name(token));
        others.map(|token| token.shape).collect()
    }
}
