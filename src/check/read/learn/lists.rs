//! Given the ids, finds where the lists of links stand and what separates their items.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Fit, MOST_GUESSES, Sample, Sighting};
use crate::check::read::nodes::{Layout, Place, unpadded};
use crate::check::read::words::{NUMBER, Shape, Token, ending, merit, shapes, tokens};

const LONGEST_LABEL: usize = 8;
const LONGEST_SEPARATOR: usize = 14;

impl Sample<'_> {
    fn sightings(&self, layout: &Layout, gaps: &mut [Vec<Token>]) -> (Vec<Sighting>, usize) {
        let (ids, lists): (Vec<_>, Vec<_>) = gaps.iter_mut().map(|gap| layout.values(gap)).unzip();
        let id = |board: usize| {
            let gap = board + usize::from(!layout.id.precedes);
            Some(unpadded(&gaps[gap][ids[gap]?]))
        };
        // The samples hold several graphs, whose ids may each start anew.
        let mut positions: HashMap<(usize, &str), Vec<Option<usize>>> = HashMap::new();
        for (board, position) in self.positions.iter().enumerate() {
            if let Some(id) = id(board) {
                positions
                    .entry((self.sides[board], id))
                    .or_default()
                    .push(*position);
            }
        }
        let mut sightings = Vec::new();
        for (gap, list) in lists
            .iter()
            .enumerate()
            .flat_map(|(gap, lists)| lists.iter().map(move |list| (gap, list)))
        {
            for board in [gap.wrapping_sub(1), gap] {
                let Some(&Some(own)) = self.positions.get(board).filter(|_| id(board).is_some())
                else {
                    continue;
                };
                let tally = [true, false].map(|is_from| {
                    let (mut right, mut wrong, mut seen) = (Vec::new(), 0, HashSet::new());
                    for (at, name) in list.iter().map(|&at| (at, unpadded(&gaps[gap][at]))) {
                        let Some(others) = positions
                            .get(&(self.sides[board], name))
                            .filter(|_| seen.insert(name))
                        else {
                            continue;
                        };
                        let links = others.iter().map(|&other| {
                            Some(if is_from {
                                (other?, own)
                            } else {
                                (own, other?)
                            })
                        });
                        // A graph that is too deep, or goes on after the end, says nothing against a place.
                        let is_beyond = |link: Option<(usize, usize)>| {
                            link.is_none_or(|(from, _)| self.known.states[from].0.is_some())
                        };
                        if Some(name) != id(board)
                            && links.clone().flatten().any(|link| self.known.leads(link))
                        {
                            right.push(at);
                        } else if !links.clone().any(is_beyond) {
                            wrong += 1;
                        }
                    }
                    (right, wrong)
                });
                sightings.push(Sighting {
                    gap,
                    list: list.clone(),
                    board,
                    distance: gaps[gap][list[0]].line.abs_diff(gaps[board + 1][0].line),
                    tally,
                });
            }
        }
        (
            sightings,
            (0..self.positions.len())
                .filter_map(|board| self.positions[board].and(id(board)))
                .count(),
        )
    }

    /// Chooses the places of the lists.
    pub(super) fn fit(&self, mut layout: Layout) -> Fit {
        let mut gaps = self.gaps.clone();
        let (sightings, nodes) = self.sightings(&layout, &mut gaps);
        let mut places: BTreeMap<Place, Vec<usize>> = BTreeMap::new();
        for (number, seen) in sightings.iter().enumerate() {
            let before = &gaps[seen.gap][..seen.list[0]];
            for length in 1..=before.len().min(LONGEST_LABEL) {
                let place = Place {
                    label: shapes(&before[before.len() - length..]),
                    precedes: seen.board == seen.gap,
                };
                places.entry(place).or_default().push(number);
            }
        }
        // No node has more links than it should, so numbers that fit by chance soon count against a place.
        let tally = |taken: &[usize], way: usize| {
            let (mut right, mut wrong) = (BTreeMap::<usize, usize>::new(), 0);
            for seen in taken.iter().map(|&seen| &sightings[seen]) {
                *right.entry(seen.board).or_default() += seen.tally[way].0.len();
                wrong += seen.tally[way].1;
            }
            right
                .into_iter()
                .fold((0, wrong), |(right, wrong), (board, links)| {
                    let most = self.positions[board]
                        .map_or(0, |position| self.known.degrees[position][way]);
                    (right + links.min(most), wrong + links.saturating_sub(most))
                })
        };
        let mut guesses: Vec<(usize, &Place, &[usize])> = (places
            .iter()
            .flat_map(|(place, taken)| [(0, place, &taken[..]), (1, place, taken)]))
        .filter(|&(way, _, taken)| tally(taken, way).0 > 2 * tally(taken, way).1)
        .collect();
        // A far label can leave out just the node that has the fault, and so must gain more.
        guesses.sort_by_cached_key(|&(way, place, taken)| {
            let ((right, wrong), merit) = (tally(taken, way), merit(&place.label));
            Reverse((
                right as isize
                    - wrong as isize
                    - if merit < 0 {
                        3 + right as isize / 10
                    } else {
                        0
                    },
                merit,
            ))
        });
        let mut seen = HashSet::new();
        guesses.retain(|&(way, _, taken)| seen.insert((way, taken)));
        let cover = |first: usize| {
            let (mut lists, mut taken): ([Vec<Place>; 2], [Vec<usize>; 2]) = Default::default();
            for &(way, place, offered) in &guesses[first..] {
                let fresh: Vec<usize> = offered
                    .iter()
                    .copied()
                    .filter(|seen| !taken[way].contains(seen))
                    .collect();
                let clashes = |&new: &usize| {
                    let new = &sightings[new];
                    taken[way]
                        .iter()
                        .any(|&old| sightings[old].board == new.board)
                        || taken.iter().flatten().any(|&old| {
                            (sightings[old].gap, sightings[old].list[0]) == (new.gap, new.list[0])
                        })
                };
                // A second label, as for a finished game, must end and stand as the first one does.
                let reach = taken[way]
                    .iter()
                    .map(|&old| sightings[old].distance)
                    .max()
                    .unwrap_or(0);
                let is_alike = |&new: &usize| sightings[new].distance <= reach + reach.min(1);
                let boards = BTreeSet::from_iter(fresh.iter().map(|&new| sightings[new].board));
                let is_sure = lists[way].first().is_none_or(|first| {
                    first.precedes == place.precedes
                        && first.label.last().map(ending) == place.label.last().map(ending)
                        && boards.len() > 1
                        && tally(&fresh, way).1 == 0
                        && fresh.iter().all(is_alike)
                });
                if is_sure && !fresh.iter().any(clashes) {
                    lists[way].push(place.clone());
                    taken[way].extend(fresh);
                }
            }
            let (from, to) = (tally(&taken[0], 0), tally(&taken[1], 1));
            (lists, taken, from.0 + to.0, from.1 + to.1)
        };
        let covers = (0..guesses.len().min(3)).rev().map(cover);
        let best = covers.max_by_key(|(lists, _, right, wrong)| {
            (
                *right as isize - *wrong as isize,
                lists.iter().all(|places| !places.is_empty()),
            )
        });
        let (lists, taken, right, wrong) = best.unwrap_or_default();
        layout.lists = lists;
        Fit {
            layout,
            sightings,
            taken,
            nodes,
            right,
            wrong,
        }
    }

    /// Tries what most often stands between two right links, such as `, node` or a move in brackets.
    pub(super) fn with_separators(&self, mut best: Fit) -> Fit {
        let gaps = self.gaps_for(&best.layout);
        let mut links: BTreeMap<(usize, usize, usize), Vec<usize>> = BTreeMap::new();
        for (seen, way) in best
            .sightings
            .iter()
            .flat_map(|seen| [(seen, 0), (seen, 1)])
        {
            links
                .entry((seen.gap, seen.board, way))
                .or_default()
                .extend(&seen.tally[way].0);
        }
        let mut counts: BTreeMap<Vec<Shape>, usize> = BTreeMap::new();
        for (&(gap, ..), links) in &links {
            for (number, &link) in links.iter().enumerate() {
                for &next in links[number + 1..]
                    .iter()
                    .take_while(|&&next| next - link <= LONGEST_SEPARATOR)
                    .take(3)
                {
                    let between = &gaps[gap][link + 1..next];
                    if between
                        .iter()
                        .any(|token| token.shape != NUMBER && !token.is(","))
                        || between.len() == 1 && between[0].is(",")
                    {
                        *counts.entry(shapes(between)).or_default() += 1;
                    }
                }
            }
        }
        let mut counts = Vec::from_iter(counts);
        counts.retain(|(between, count)| *count > 1 && !best.layout.separators.contains(between));
        counts.sort_by_key(|(between, count)| (Reverse(*count), between.len()));
        // A long list may go on in the next line, which the samples show too seldom to stand out.
        let wraps = ["\n", ",\n"].map(|between| shapes(&tokens(between, 0, best.layout.cut)));
        let guesses = counts
            .into_iter()
            .take(MOST_GUESSES)
            .map(|(between, _)| between);
        for between in guesses.chain(wraps) {
            let mut layout = best.layout.clone();
            layout.separators.push(between);
            layout
                .separators
                .sort_by_key(|between| Reverse(between.len()));
            best = Some(self.fit(layout))
                .filter(|fit| fit.right > best.right + 1 + 3 * fit.wrong.saturating_sub(best.wrong))
                .unwrap_or(best);
        }
        best
    }
}
