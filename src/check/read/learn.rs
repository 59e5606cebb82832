//! Works out a layout from output whose graphs are known.
//!
//! The ids are the values with which some lists name parents and others children. Each guess is scored
//! by how many links it gets right, so a program with a fault still has its layout found.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::board::{Drawing, without_boards};
use super::known::Known;
use super::links::{self, Label};
use super::nodes::{Layout, List, Place, gaps, id_label, unpadded};
use super::words::{Cut, Kind, NUMBER, Shape, Token, ending, merit, shapes, tokens};
use super::{Node, Output, Unclear, Wording, wording};
use crate::game::Grid;

/// How many boards are learned from, and how many guesses of each kind are scored.
const MOST_BOARDS: usize = 120;
const MOST_GUESSES: usize = 8;
const LONGEST_LABEL: usize = 8;
const LONGEST_SEPARATOR: usize = 14;

struct Sample<'a> {
    known: &'a Known,
    gaps: Vec<Vec<Token<'a>>>,
    /// Each board's position in `known`.
    positions: Vec<Option<usize>>,
    sides: Vec<usize>,
}

/// A list, taken as that of the board before it or of the one behind it.
struct Sighting {
    gap: usize,
    list: List,
    board: usize,
    /// In lines, from the board's first.
    distance: usize,
    /// As links from and as links to other nodes: the right ones, and the wrong ones.
    tally: [(Vec<usize>, usize); 2],
}

struct Fit {
    layout: Layout,
    sightings: Vec<Sighting>,
    /// The sightings that each of the two lists takes.
    taken: [Vec<usize>; 2],
    /// How many boards have an id.
    nodes: usize,
    right: usize,
    wrong: usize,
}

pub fn drawings(text: &str, known: &Known, mut drawings: Vec<Drawing>) -> Vec<Drawing> {
    for &side in &known.sides {
        if drawings.iter().all(|drawing| drawing.side != side) {
            drawings.extend(Drawing::learn(text, side, &|cells| known.is_shown(cells)));
        }
    }
    drawings.sort_by_key(|drawing| Reverse(drawing.side));
    drawings
}

/// The layout of `text`, if it shows any node of `known`.
pub fn layout(text: &str, known: &Known, wording: &Wording) -> Result<Option<Layout>, Unclear> {
    let drawings = drawings(text, known, Vec::new());
    let (text, grids) = without_boards(text, &drawings);
    let mut best: Option<(Fit, Sample)> = None;
    for cut in [Cut::Names, Cut::Columns, Cut::Paths, Cut::Words] {
        let sample = Sample {
            known,
            sides: grids.iter().take(MOST_BOARDS).map(Grid::rows).collect(),
            gaps: gaps(&text, cut).take(MOST_BOARDS + 1).collect(),
            positions: (grids.iter().take(MOST_BOARDS))
                .map(|grid| known.position(grid))
                .collect(),
        };
        let guesses = sample.id_guesses(&drawings, cut).into_iter().rev();
        let fit = guesses
            .map(|layout| sample.fit(layout))
            .max_by_key(Fit::score);
        if let Some(fit) = fit.map(|fit| sample.with_separators(fit))
            && best
                .as_ref()
                .is_none_or(|(best, _)| fit.score() > best.score())
        {
            best = Some((fit, sample));
        }
    }
    let is_named = |fit: &Fit| fit.layout.other_words.is_some();
    let best = best.filter(|(fit, _)| fit.right > 0 || !is_named(fit));
    best.map(|(fit, sample)| sample.finish(fit, wording))
        .transpose()
}

/// The words of the first few hundred nodes of `text`, for a [`Wording`] to learn from.
pub fn words_of_nodes(text: &str, layout: &Layout, known: &Known) -> Vec<wording::Sample> {
    let mut output = Output::new(text[..text.floor_char_boundary(50_000)].into());
    let mut lines: HashMap<(usize, Grid), Vec<String>> = HashMap::new();
    layout.read(&mut output, usize::MAX, &mut |node, _, words| {
        lines
            .entry((node.line, node.grid.clone()))
            .or_default()
            .push(words.to_owned());
    });
    let sample = |node: Node| {
        let (outcome, turn) = known.states[known.position(&node.grid)?];
        let lines = lines.remove(&(node.line, node.grid))?;
        Some(wording::Sample {
            outcome,
            turn,
            lines,
        })
    };
    output.nodes.into_iter().filter_map(sample).collect()
}

impl Fit {
    /// A board that is only echoed brings fewer links than a node costs. Of two that fit alike,
    /// the one with both lists and fewer labels is the likelier.
    fn score(&self) -> impl Ord + use<> {
        let lists = &self.layout.lists;
        let kinds = lists.iter().filter(|places| !places.is_empty()).count();
        (
            self.right > 0,
            (self.right as isize - (self.wrong + self.nodes) as isize)
                * isize::from(self.right > 0),
            kinds,
            Reverse(lists[0].len() + lists[1].len()),
        )
    }
}

impl<'a> Sample<'a> {
    /// Layouts without lists, whose ids differ the most from board to board. The likeliest is first.
    fn id_guesses(&self, drawings: &[Drawing], cut: Cut) -> Vec<Layout> {
        let mut places: BTreeMap<(Place, bool), BTreeMap<usize, &Token>> = BTreeMap::new();
        for (number, gap) in self.gaps.iter().enumerate() {
            for (at, token) in gap
                .iter()
                .enumerate()
                .filter(|(_, token)| token.is_number() || token.is_word())
            {
                for (length, precedes) in
                    (0..4).flat_map(|length| [(length, true), (length, false)])
                {
                    let board = (number + usize::from(precedes)).wrapping_sub(1);
                    let mut label: Vec<Shape> = id_label(gap, at).take(length).collect();
                    label.reverse();
                    for is_name in [true, false].into_iter().filter(|&is_name| {
                        board < self.positions.len() && (is_name || token.is_number())
                    }) {
                        let ids = places
                            .entry((
                                Place {
                                    label: label.clone(),
                                    precedes,
                                },
                                is_name,
                            ))
                            .or_default();
                        if precedes || !ids.contains_key(&board) {
                            ids.insert(board, token);
                        }
                    }
                }
            }
        }
        let nouns = shapes(&tokens("node Node NODE id Id ID state State", 0, cut));
        let mut places = Vec::from_iter(places);
        places.sort_by_cached_key(|((place, is_name), ids)| {
            let distinct = BTreeSet::from_iter(ids.values().map(|id| id.text)).len();
            let has_noun = place.label.last().is_some_and(|word| nouns.contains(word));
            (
                Reverse(distinct),
                *is_name,
                !has_noun,
                !place.precedes,
                -merit(&place.label),
            )
        });
        let mut seen = HashSet::new();
        places.retain(|((place, _), ids)| {
            seen.insert((
                place.precedes,
                Vec::from_iter(ids.values().map(|id| id.text.as_ptr())),
            ))
        });
        let layout = |((id, is_name), ids): ((Place, bool), BTreeMap<usize, &Token>)| {
            let names: HashSet<Shape> = ids.values().map(|id| id.shape).collect();
            // Among ids such as `A` and `BC`, `X` and `ID` will come too.
            let is_capitals = |token: &Token| {
                token.is_word()
                    && token.text.len() <= 2
                    && token.text.bytes().all(|c| c.is_ascii_uppercase())
            };
            let has_capitals = ids.values().all(|id| is_capitals(id));
            let words = self
                .gaps
                .iter()
                .flatten()
                .filter(|token| !(has_capitals && is_capitals(token)))
                .map(|token| token.shape);
            Layout {
                drawings: drawings.to_vec(),
                cut,
                id,
                other_words: is_name.then(|| words.filter(|word| !names.contains(word)).collect()),
                separators: Vec::from_iter(
                    [shapes(&tokens(",", 0, cut)), Vec::new()]
                        .into_iter()
                        .skip(usize::from(cut == Cut::Columns)),
                ),
                lists: Default::default(),
                is_one_line: false,
                remarks: HashSet::new(),
                doubt: None,
            }
        };
        places.into_iter().take(MOST_GUESSES).map(layout).collect()
    }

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

    /// The gaps as `layout` sees them, in which a name has the shape of a number.
    fn gaps_for(&self, layout: &Layout) -> Vec<Vec<Token<'a>>> {
        let mut gaps = self.gaps.clone();
        gaps.iter_mut().for_each(|gap| drop(layout.values(gap)));
        gaps
    }

    /// Chooses the places of the lists.
    fn fit(&self, mut layout: Layout) -> Fit {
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
    fn with_separators(&self, mut best: Fit) -> Fit {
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

    /// Lets the labels say which list is which, and notes the numbers that are remarks.
    fn finish(&self, fit: Fit, wording: &Wording) -> Result<Layout, Unclear> {
        let Fit {
            mut layout,
            sightings,
            taken,
            right,
            wrong,
            ..
        } = fit;
        let gaps = self.gaps_for(&layout);
        let read = || taken.iter().flatten().map(|&seen| &sightings[seen]);
        let links: BTreeSet<(usize, usize)> = read()
            .flat_map(|seen| {
                (seen.list[0]..=seen.list[seen.list.len() - 1]).map(|at| (seen.gap, at))
            })
            .collect();
        let label = |seen: &Sighting| {
            let (gap, end) = (&gaps[seen.gap], seen.list[0]);
            let last_word = gap[..end]
                .iter()
                .rposition(|token| token.kind != Kind::Break && token.kind != Kind::Mark)
                .unwrap_or(0);
            let starts_after = |&at: &usize| {
                [Kind::Break, Kind::Board].contains(&gap[at].kind)
                    || links.contains(&(seen.gap, at))
            };
            let start = (0..=last_word).rfind(starts_after).map_or(0, |at| at + 1);
            Label {
                tokens: &gap[start.min(end)..end],
                line: gap[end].line,
            }
        };
        let labels = taken.each_ref().map(|taken| {
            taken
                .iter()
                .map(|&seen| label(&sightings[seen]))
                .min_by_key(|label| label.tokens.len())
        });
        let place = |seen: &Sighting| (seen.gap, seen.list[0]);
        let pairs = taken[0]
            .iter()
            .flat_map(|&from| taken[1].iter().map(move |&to| (from, to)));
        let mut pairs = pairs.map(|(from, to)| (&sightings[from], &sightings[to]));
        let is_from_first = pairs
            .find(|(from, to)| from.board == to.board)
            .map(|(from, to)| place(from) < place(to));
        if links::are_swapped(labels, is_from_first, &gaps, wording)? {
            layout.lists.swap(0, 1);
        }
        layout.is_one_line = read().all(|seen| seen.distance == 0);
        let fitting = sightings.iter().flat_map(|seen| {
            seen.tally
                .iter()
                .flat_map(|(right, _)| right)
                .map(|&at| (seen.gap, at))
        });
        let fitting = BTreeSet::from_iter(fitting);
        // How often each comes, and how often it could be a link.
        let mut remarks: HashMap<Vec<Shape>, (usize, usize)> = HashMap::new();
        for (number, (gap, mut original)) in gaps.iter().zip(self.gaps.clone()).enumerate() {
            let (id, _) = layout.values(&mut original);
            for at in (0..gap.len()).filter(|&at| {
                gap[at].shape == NUMBER && Some(at) != id && !links.contains(&(number, at))
            }) {
                let (count, links) = remarks
                    .entry(shapes(&gap[at.saturating_sub(2)..at]))
                    .or_default();
                (*count, *links) = (
                    *count + 1,
                    *links + usize::from(fitting.contains(&(number, at))),
                );
            }
        }
        remarks.retain(|_, &mut (count, links)| {
            count > 1 && 4 * count >= self.positions.len() && 4 * links < 3 * count
        });
        layout.remarks = remarks.into_keys().collect();
        layout.doubt = if 10 * wrong > right {
            Some("some numbers in its lists are no links")
        } else {
            let lacks_a_list = layout.lists.iter().any(Vec::is_empty) && !layout.remarks.is_empty();
            lacks_a_list
                .then_some("expected two lists of ids, such as `links from: 0` and `links to: 4 5`")
        };
        Ok(layout)
    }
}
