//! Where the nodes of a graph stand, and which way its arrows run.
//!
//! A node's row is its distance. An arrow that spans several rows gets a waypoint in each row
//! between, so every piece of it joins neighbouring rows and none runs through a board.
//! Once each row has its order, its stops are drawn towards their neighbours, for a narrow and
//! balanced picture.

use super::excerpt::Excerpt;
use super::order::{self, ABOVE, BELOW, Neighbours};
use crate::output::Point;

const NODE_GAP: f64 = 14.0;
const WAYPOINT_GAP: f64 = 8.0;
const MIN_ROW_GAP: f64 = 44.0;
const MAX_ROW_GAP: f64 = 280.0;
/// Rows move apart until no arrow is flatter than this, or the gap is at its widest.
const MIN_SLOPE: f64 = 0.35;
const BALANCING_ROUNDS: usize = 60;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

/// Coordinates start at (0, 0).
pub struct Layout {
    pub size: Size,
    /// The top left corner of each node of the excerpt.
    pub corners: Vec<Point>,
    /// For each link of the excerpt, where it enters and leaves each gap between rows.
    pub arrows: Vec<Vec<[Point; 2]>>,
}

/// A node or a waypoint.
struct Stop {
    row: usize,
    width: f64,
    /// The middle.
    x: f64,
    neighbours: Vec<usize>,
}

impl Layout {
    /// Lays out nodes that are all of the size `card`.
    pub fn of(excerpt: &Excerpt, card: Size) -> Self {
        let (mut stops, paths) = stops_and_paths(excerpt, card.width);
        let rows = ordered_rows(&stops);
        let width = balance(&mut stops, &rows);
        let tops = row_tops(&stops, &rows, card.height);

        let port = |at: usize, towards: usize| {
            let below = stops[towards].row > stops[at].row;
            let y = tops[stops[at].row] + if below { card.height } else { 0.0 };
            (port_x(&stops, at, towards), y)
        };
        let arrow = |path: &Vec<usize>| {
            let pieces = path
                .windows(2)
                .map(|ends| [port(ends[0], ends[1]), port(ends[1], ends[0])]);
            pieces.collect()
        };
        let corner = |stop: &Stop| (stop.x - card.width / 2.0, tops[stop.row]);
        Self {
            size: Size {
                width,
                height: tops.last().map_or(0.0, |top| top + card.height),
            },
            corners: stops[..excerpt.nodes.len()].iter().map(corner).collect(),
            arrows: paths.iter().map(arrow).collect(),
        }
    }
}

/// The nodes followed by the waypoints, and the stops that each link passes.
fn stops_and_paths(excerpt: &Excerpt, width: f64) -> (Vec<Stop>, Vec<Vec<usize>>) {
    let stop = |row, width| Stop {
        row,
        width,
        x: 0.0,
        neighbours: Vec::new(),
    };
    let mut stops: Vec<Stop> = excerpt
        .nodes
        .iter()
        .map(|node| stop(node.distance, width))
        .collect();
    // Arrows back to the same node share their waypoints, and so join into one line.
    let mut waypoints = std::collections::BTreeMap::new();
    let mut paths = Vec::new();
    for &(from, to) in &excerpt.links {
        let mut path = vec![from];
        for row in (stops[to].row + 1..stops[from].row).rev() {
            path.push(*waypoints.entry((to, row)).or_insert_with(|| {
                stops.push(stop(row, 0.0));
                stops.len() - 1
            }));
        }
        path.push(to);
        for ends in path.windows(2) {
            for (at, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
                if !stops[at].neighbours.contains(&other) {
                    stops[at].neighbours.push(other);
                }
            }
        }
        paths.push(path);
    }
    (stops, paths)
}

/// The stops of each row, from left to right.
fn ordered_rows(stops: &[Stop]) -> Vec<Vec<usize>> {
    let mut rows = vec![Vec::new(); stops.iter().map(|stop| stop.row + 1).max().unwrap_or(0)];
    let mut neighbours = vec![Neighbours::default(); stops.len()];
    for (at, stop) in stops.iter().enumerate() {
        rows[stop.row].push(at);
        for &other in &stop.neighbours {
            let is_above = stops[other].row < stop.row;
            neighbours[at][if is_above { ABOVE } else { BELOW }].push(other);
        }
    }
    order::untangle(rows, &neighbours)
}

/// Moves each stop towards the middle of its neighbours, and returns the width of the whole.
fn balance(stops: &mut [Stop], rows: &[Vec<usize>]) -> f64 {
    for _ in 0..BALANCING_ROUNDS {
        for row in rows.iter().chain(rows.iter().rev()) {
            settle(stops, row);
        }
    }
    let left = stops
        .iter()
        .map(|stop| stop.x - stop.width / 2.0)
        .fold(f64::MAX, f64::min);
    stops
        .iter_mut()
        .for_each(|stop| stop.x = (stop.x - left).round());
    stops
        .iter()
        .map(|stop| stop.x + stop.width / 2.0)
        .fold(0.0, f64::max)
}

/// Puts a row's stops as near their neighbours as their order and gaps allow, in the sense of
/// least squares: stops that would overlap form a block, which moves as one.
fn settle(stops: &mut [Stop], row: &[usize]) {
    let mut offsets = vec![0.0];
    for pair in row.windows(2) {
        let widths = stops[pair[0]].width + stops[pair[1]].width;
        let gap = if widths > 0.0 { NODE_GAP } else { WAYPOINT_GAP };
        offsets.push(offsets[offsets.len() - 1] + widths / 2.0 + gap);
    }
    // For each block, the sum of the shifts that its stops wish for, and how many they are.
    let mut blocks: Vec<(f64, usize)> = Vec::new();
    let mean = |(sum, count): (f64, usize)| sum / count.max(1) as f64;
    for (&stop, offset) in row.iter().zip(&offsets) {
        let neighbours = &stops[stop].neighbours;
        let wish = mean((
            neighbours.iter().map(|&other| stops[other].x).sum(),
            neighbours.len(),
        ));
        let mut block = (wish - offset, 1);
        while let Some(before) = blocks.pop_if(|before| mean(*before) > mean(block)) {
            block = (before.0 + block.0, before.1 + block.1);
        }
        blocks.push(block);
    }
    let shifts = blocks
        .iter()
        .flat_map(|&block| std::iter::repeat_n(mean(block), block.1));
    for ((&stop, offset), shift) in row.iter().zip(offsets).zip(shifts) {
        stops[stop].x = offset + shift;
    }
}

fn row_tops(stops: &[Stop], rows: &[Vec<usize>], height: f64) -> Vec<f64> {
    let mut top = 0.0;
    let next = |row: &Vec<usize>| {
        let reaches = row.iter().map(|&stop| &stops[stop]).flat_map(|stop| {
            let below = stop
                .neighbours
                .iter()
                .map(|&other| &stops[other])
                .filter(|other| other.row > stop.row);
            below.map(|other| (other.x - stop.x).abs())
        });
        let gap = (reaches.fold(0.0, f64::max) * MIN_SLOPE).clamp(MIN_ROW_GAP, MAX_ROW_GAP);
        let this = top;
        top += height + gap.round();
        this
    };
    rows.iter().map(next).collect()
}

/// Where the arrow between two stops meets the first. Arrows are spread along a side in the order
/// of their other ends, so that they do not cross there.
fn port_x(stops: &[Stop], at: usize, towards: usize) -> f64 {
    let (stop, target) = (&stops[at], &stops[towards]);
    let same_side = || {
        (stop.neighbours.iter().map(|&other| &stops[other])).filter(|other| other.row == target.row)
    };
    let count = same_side().count() as f64;
    let before = same_side().filter(|other| other.x < target.x).count() as f64;
    let step = (0.8 * stop.width / count).min(12.0);
    stop.x + (before - (count - 1.0) / 2.0) * step
}
