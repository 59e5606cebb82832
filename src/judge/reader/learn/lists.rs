//! Given the ids, finds where the lists of links stand and what separates their items.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use rustc_hash::FxHashMap;

use super::{Excerpt, Fit, Lists, MOST_GUESSES, SeenList};
use crate::judge::reader::layout::{NodeLayout, Place, unpadded};
use crate::judge::reader::links::names_links;
use crate::judge::reader::tokens::{NUMBER, Shape, Token, ending, label_rank, shapes, tokens};
use crate::judge::reader::{FROM, TO};

const LONGEST_LABEL: usize = 9;
const LONGEST_SEPARATOR: usize = 14;
/// In a tiny graph chance fits as well as the truth, so a label that speaks of links counts as so many.
const BONUS: usize = 4;

/// The known positions of the boards of one size that have one id. There can be several, since the ids
/// of each graph may start anew.
type Owners<'a> = HashMap<(usize, &'a str), Vec<Option<usize>>>;

/// That a place holds the links of one way.
struct Guess {
    way: usize,
    place: Place,
    taken: Vec<usize>,
    bonus: usize,
}

impl<'a> Excerpt<'a> {
    /// Chooses the places of the lists. The best guess may take both lists for one, so others go first too.
    pub(super) fn fit(&self, layout: NodeLayout) -> Fit<'a> {
        let mut gaps = self.gaps.clone();
        let (ids, lists): (_, Vec<_>) = gaps.iter_mut().map(|gap| layout.values(gap)).unzip();
        let mut fit = Fit {
            layout,
            gaps,
            ids,
            seen: Vec::new(),
            lists: Lists::default(),
            nodes: 0,
        };
        let mut owners = Owners::new();
        for (board, &position) in self.positions.iter().enumerate() {
            if let Some(id) = fit.id(board) {
                let positions = owners.entry((self.sides[board], id)).or_default();
                positions.push(position);
                fit.nodes += usize::from(position.is_some());
            }
        }
        for (gap, lists) in lists.iter().enumerate() {
            for list in lists {
                for board in [gap.wrapping_sub(1), gap] {
                    let seen = self.see(&fit, &owners, gap, list, board);
                    fit.seen.extend(seen);
                }
            }
        }
        let guesses = fit.guesses();
        let covers = (0..guesses.len().min(3)).map(|first| fit.cover(&guesses[first..]));
        let best = covers.rev().max_by_key(|own| (own.gain(), own.kinds()));
        fit.lists = best.unwrap_or_default();
        fit
    }

    /// Takes a list as that of `board`, if that is a known position with an id.
    fn see(
        &self,
        fit: &Fit,
        owners: &Owners,
        gap: usize,
        list: &[usize],
        board: usize,
    ) -> Option<SeenList> {
        let own = (*self.positions.get(board)?)?;
        let own_id = fit.id(board)?;
        let tokens = &fit.gaps[gap];
        let mut seen = SeenList {
            gap,
            items: list[0]..=list[list.len() - 1],
            board,
            distance: tokens[list[0]].line.abs_diff(fit.gaps[board + 1][0].line),
            most: self.known.degrees[own],
            right: Default::default(),
            wrong: [0; 2],
        };
        // A graph that is too deep, or goes on after the end, says nothing against a place.
        let is_beyond = |(from, _): (usize, usize)| self.known.states[from].0.is_some();
        let mut named = HashSet::new();
        for &at in list {
            let name = unpadded(&tokens[at]);
            let others = owners.get(&(self.sides[board], name));
            let Some(others) = others.filter(|_| named.insert(name)) else {
                continue;
            };
            for way in [FROM, TO] {
                let link = |&other| {
                    if way == FROM {
                        (other, own)
                    } else {
                        (own, other)
                    }
                };
                let links = || others.iter().flatten().map(link);
                if name != own_id && links().any(|link| self.known.leads(link)) {
                    seen.right[way].push(at);
                } else if !others.contains(&None) && !links().any(is_beyond) {
                    seen.wrong[way] += 1;
                }
            }
        }
        Some(seen)
    }

    /// Keeps each likely separator that gains clearly more right links than wrong ones.
    pub(super) fn with_separators(&self, mut best: Fit<'a>) -> Fit<'a> {
        // A long list may go on in the next line, which the samples show too seldom to stand out.
        let wraps = ["\n", ",\n"].map(|between| shapes(&tokens(between, 0, best.layout.cut)));
        for between in best.likely_separators().into_iter().chain(wraps) {
            let mut layout = best.layout.clone();
            layout.separators.push(between);
            layout.separators.sort_by_key(|own| Reverse(own.len()));
            let fit = self.fit(layout);
            let more_wrong = fit.lists.wrong.saturating_sub(best.lists.wrong);
            if fit.lists.right > best.lists.right + 1 + 3 * more_wrong {
                best = fit;
            }
        }
        best
    }
}

impl<'a> Fit<'a> {
    fn id(&self, board: usize) -> Option<&'a str> {
        let gap = board + usize::from(!self.layout.id.precedes);
        Some(unpadded(&self.gaps[gap][self.ids[gap]?]))
    }

    /// The right and the wrong links of some lists, all on one side of their boards and in order.
    fn tally(&self, taken: &[usize], way: usize) -> (usize, usize) {
        let mut right = 0;
        let mut wrong = 0;
        for own in taken.chunk_by(|&a, &b| self.seen[a].board == self.seen[b].board) {
            let lists = || own.iter().map(|&number| &self.seen[number]);
            let links: usize = lists().map(|list| list.right[way].len()).sum();
            // No node has more links than it should, so numbers that fit by chance soon count against a place.
            let most = self.seen[own[0]].most[way];
            right += links.min(most);
            wrong += links.saturating_sub(most);
            wrong += lists().map(|list| list.wrong[way]).sum::<usize>();
        }
        (right, wrong)
    }

    /// The places that mostly hold links, the best first.
    fn guesses(&self) -> Vec<Guess> {
        let all_shapes = Vec::from_iter(self.gaps.iter().map(|gap| shapes(gap)));
        let mut places: FxHashMap<(&[Shape], bool), Vec<usize>> = FxHashMap::default();
        for (number, seen) in self.seen.iter().enumerate() {
            let (gap, end) = seen.start();
            for start in end.saturating_sub(LONGEST_LABEL)..end {
                let place = (&all_shapes[gap][start..end], seen.board == gap);
                places.entry(place).or_default().push(number);
            }
        }
        let mut ranked = Vec::new();
        for (&(label, precedes), taken) in &places {
            for way in [FROM, TO] {
                let (right, wrong) = self.tally(taken, way);
                if right <= 2 * wrong {
                    continue;
                }
                let (gap, end) = self.seen[taken[0]].start();
                let is_named = names_links(&self.gaps[gap][end - label.len()..end]);
                let bonus = if is_named { BONUS } else { 0 };
                // A far label can leave out just the node that has the fault, and so must gain more.
                let rank = label_rank(label);
                let handicap = if rank < 0 { 3 + right / 10 } else { 0 };
                let loss = (wrong + handicap) as isize - (right + bonus) as isize;
                ranked.push((loss, Reverse(rank), label, precedes, way, taken, bonus));
            }
        }
        ranked.sort();
        let mut known = HashSet::new();
        ranked.retain(|&(.., way, taken, _)| known.insert((way, taken)));
        let guess = |(_, _, label, precedes, way, taken, bonus)| Guess {
            way,
            place: Place::new(label, precedes),
            taken: Vec::clone(taken),
            bonus,
        };
        ranked.into_iter().map(guess).collect()
    }

    /// Takes each guess in turn that adds to the lists found so far.
    fn cover(&self, guesses: &[Guess]) -> Lists {
        let mut lists = Lists::default();
        let mut starts = HashSet::new();
        let mut boards = HashSet::new();
        for guess @ &Guess { way, ref place, .. } in guesses {
            let mut fresh = guess.taken.clone();
            fresh.retain(|number| !lists.taken[way].contains(number));
            let own = || fresh.iter().map(|&number| &self.seen[number]);
            let (right, wrong) = self.tally(&fresh, way);
            // A second label, as for a finished game, must end and stand as the first one does.
            let is_alike = |first: &Place| {
                let distances = lists.taken[way].iter().map(|&old| self.seen[old].distance);
                let reach = distances.max().unwrap_or(0);
                first.precedes == place.precedes
                    && first.label.last().map(ending) == place.label.last().map(ending)
                    && wrong == 0
                    && own().any(|seen| seen.board != self.seen[fresh[0]].board)
                    && own().all(|seen| seen.distance <= reach + reach.min(1))
            };
            let clashes = own()
                .any(|seen| boards.contains(&(way, seen.board)) || starts.contains(&seen.start()));
            if clashes || !lists.places[way].first().is_none_or(is_alike) {
                continue;
            }
            starts.extend(own().map(SeenList::start));
            boards.extend(own().map(|seen| (way, seen.board)));
            if lists.places[way].is_empty() {
                lists.bonus += guess.bonus;
            }
            lists.right += right;
            lists.wrong += wrong;
            lists.places[way].push(place.clone());
            lists.taken[way].extend(fresh);
        }
        lists
    }

    /// What most often stands between two right links, such as `, node` or a move in brackets.
    fn likely_separators(&self) -> Vec<Vec<Shape>> {
        let mut links: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for seen in &self.seen {
            for way in [FROM, TO] {
                let own = links.entry((seen.gap, seen.board, way)).or_default();
                own.extend(&seen.right[way]);
            }
        }
        let is_new = |token: &Token| token.shape != NUMBER && !token.is(",");
        let mut counts: BTreeMap<Vec<Shape>, usize> = BTreeMap::new();
        for (&(gap, ..), links) in &links {
            for (number, &link) in links.iter().enumerate() {
                let later = links[number + 1..].iter().take(3);
                for &next in later.filter(|&&next| next - link <= LONGEST_SEPARATOR) {
                    let between = &self.gaps[gap][link + 1..next];
                    if between.iter().any(is_new) || matches!(between, [comma] if comma.is(",")) {
                        *counts.entry(shapes(between)).or_default() += 1;
                    }
                }
            }
        }
        counts.retain(|between, count| *count > 1 && !self.layout.separators.contains(between));
        let mut likely = Vec::from_iter(counts.keys().cloned());
        likely.sort_by_key(|between| (Reverse(counts[between]), between.len()));
        likely.truncate(MOST_GUESSES);
        likely
    }
}
