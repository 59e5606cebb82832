//! Fills one tile: ORs the neighbours of every position, applies the lines, and counts.
//!
//! Whatever keeps the column is an OR of vectors. Whatever changes it (a move in the columns, or a
//! move in the key that needs a symmetry to get back to a kept key) is done on a transposed block
//! of rows, where a column is a lane. Padding holds anything, and is never read as a neighbour
//! or counted.
//!
//! All of it must be inlined into the callers in [`super::path`] to use their instructions.

use std::io;

use super::bits::{
    BLOCK_ROWS, Block, GROUP, Lane, NONE, STRIP_COLUMNS, Vector, and, not, ones, or, xor,
};
use super::isa::Isa;
use super::keys::IDENTITY;
use super::pages::Pages;
use super::part::{counts, fillings_with};
use super::split::Split;
use super::tables::{ColumnClass, Gather, MOST_MARK_SETS, RowClass};
use super::tile::{Counts, Question, Tile};

/// Room for any 16-bit column number, which spares the gather its bounds checks. The pages beyond
/// the widest class are never touched.
const COLUMN_NUMBERS: usize = 1 << 16;
/// The largest class of ten cells has 4,200 fillings.
const MOST_STRIPS: usize = 17;
const MOST_ROWS: usize = 4200;

/// The working memory of one thread.
pub struct Scratch(Pages);

impl Scratch {
    const TRANSPOSED: usize = COLUMN_NUMBERS / 2;
    const GATHERED: usize = MOST_STRIPS * BLOCK_ROWS;
    const LINES: usize = MOST_STRIPS * 256;
    const COUNTED: usize = MOST_ROWS;
    const LEN: usize = Self::TRANSPOSED + Self::GATHERED + 2 * Self::LINES + Self::COUNTED;

    /// The most of it that the tiles of a split touch.
    pub fn bytes(split: &Split) -> usize {
        let largest = |cells| {
            counts(cells)
                .map(|count| fillings_with(cells, count))
                .fold(0, usize::max)
        };
        let strips = largest(split.columns.len()).div_ceil(STRIP_COLUMNS);
        (strips * 2 * (BLOCK_ROWS + 256) + largest(split.rows.len())) * size_of::<Vector>()
    }

    pub fn new() -> io::Result<Self> {
        Pages::new(Self::LEN).map(Self)
    }
}

/// For each set of marks in the rows, the columns of one strip in which a side has a line.
type LineMasks = [Vector; 256];
const _: () = assert!(MOST_MARK_SETS <= 256);

#[inline(always)]
pub fn fill(isa: impl Isa, mut tile: Tile, scratch: &mut Scratch) -> Counts {
    let (transposed, rest) = scratch.0.vectors_mut().split_at_mut(Scratch::TRANSPOSED);
    let (gathered, rest) = rest.split_at_mut(Scratch::GATHERED);
    let (lines, counted) = rest.split_at_mut(2 * Scratch::LINES);
    let (own_lines, other_lines) = lines.as_chunks_mut().0.split_at_mut(MOST_STRIPS);

    change_columns(isa, &mut tile, transposed, gathered);
    mark_lines(&tile, tile.task.last_mover, own_lines);
    if tile.task.question != Question::Reached {
        mark_lines(&tile, 1 - tile.task.last_mover, other_lines);
    }
    let mut counts = Counts::default();
    for strip in 0..columns(&tile).real.len() {
        keep_columns(&mut tile, strip);
        counts = counts
            + settle(
                &mut tile,
                strip,
                &own_lines[strip],
                &other_lines[strip],
                counted,
            );
    }
    counts
}

#[inline(always)]
fn rows<'a>(tile: &Tile<'a>) -> &'a RowClass {
    &tile.task.tables.rows[tile.matrix.shape.row]
}

#[inline(always)]
fn columns<'a>(tile: &Tile<'a>) -> &'a ColumnClass {
    &tile.task.tables.columns[tile.matrix.shape.column]
}

/// Sets the tile to the OR of the neighbours that lie in other columns.
#[inline(always)]
fn change_columns(
    isa: impl Isa,
    tile: &mut Tile,
    transposed: &mut [Vector],
    gathered: &mut [Vector],
) {
    let turned = &tile.by_key[tile
        .by_key
        .partition_point(|next| next.symmetry == IDENTITY)..];
    if tile.by_column.is_empty() && turned.is_empty() {
        tile.bits.fill(tile.task.seed);
        return;
    }
    let (rows, columns, strip_len) = (rows(tile), columns(tile), tile.matrix.strip_len);
    let strips = columns.real.len();
    let gathered = &mut gathered[..strips * BLOCK_ROWS];
    let mut block: Block = [NONE; BLOCK_ROWS];
    for first in (0..strip_len).step_by(BLOCK_ROWS) {
        let span = first..strip_len.min(first + BLOCK_ROWS);
        for (strip, to) in tile
            .by_column
            .chunks_exact(strip_len)
            .zip(transposed.as_chunks_mut().0)
        {
            for (&rows, to) in strip[span.clone()]
                .as_chunks()
                .0
                .iter()
                .zip(block.as_chunks_mut().0)
            {
                *to = isa.transpose_bits(rows);
            }
            isa.transpose_bytes(&block, to);
        }
        gather_columns::<false>(columns.links.steps(tile.task.step), transposed, gathered);

        for alike in turned.chunk_by(|a, b| a.symmetry == b.symmetry) {
            let symmetry = alike[0].symmetry;
            let images = &rows.links.images[symmetry].numbers[first / GROUP..];
            for (strip, to) in transposed.as_chunks_mut().0[..strips]
                .iter_mut()
                .enumerate()
            {
                for (numbers, to) in images.iter().zip(block.as_chunks_mut().0) {
                    let mut rows = [NONE; GROUP];
                    for neighbour in alike {
                        let from = &neighbour.tile[strip * strip_len..];
                        for i in 0..GROUP {
                            rows[i] = or(rows[i], from[usize::from(numbers[i])]);
                        }
                    }
                    *to = isa.transpose_bits(rows);
                }
                isa.transpose_bytes(&block, to);
            }
            gather_columns::<true>(&columns.links.images[symmetry], transposed, gathered);
        }

        for (strip, from) in tile
            .bits
            .chunks_exact_mut(strip_len)
            .zip(gathered.as_chunks().0)
        {
            isa.transpose_bytes(from, &mut block);
            for (to, &rows) in strip[span.clone()]
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(block.as_chunks().0)
            {
                *to = isa.transpose_bits(rows);
            }
        }
    }
}

/// ORs the lanes of each column's others, into its own lane if `KEEP` and otherwise over it.
#[inline(always)]
fn gather_columns<const KEEP: bool>(gather: &Gather, from: &[Vector], to: &mut [Vector]) {
    if gather.each == 0 {
        to.fill(NONE);
        return;
    }
    let from: &[Lane] = &from.as_flattened().as_chunks().0[..COLUMN_NUMBERS];
    let groups = to.as_chunks_mut::<{ GROUP / 2 }>().0;
    for (group, others) in groups
        .iter_mut()
        .zip(gather.numbers.chunks_exact(gather.each))
    {
        let mut pairs = if KEEP { *group } else { [NONE; GROUP / 2] };
        for numbers in others {
            for i in 0..GROUP / 2 {
                let (even, odd) = (
                    from[usize::from(numbers[2 * i])],
                    from[usize::from(numbers[2 * i + 1])],
                );
                pairs[i] = or(pairs[i], [even[0], even[1], odd[0], odd[1]]);
            }
        }
        *group = pairs;
    }
}

/// ORs into one strip the neighbours that lie in the same columns.
#[inline(always)]
fn keep_columns(tile: &mut Tile, strip: usize) {
    let steps = rows(tile).links.steps(tile.task.step);
    let other_len = tile.by_row.len() / columns(tile).real.len();
    let other_rows = &tile.by_row[strip * other_len..][..other_len];
    let straight = &tile.by_key[..tile
        .by_key
        .partition_point(|next| next.symmetry == IDENTITY)];
    let start = strip * tile.matrix.strip_len;
    let groups = tile.bits[start..][..tile.matrix.strip_len]
        .as_chunks_mut::<GROUP>()
        .0;
    for (nth, group) in groups.iter_mut().enumerate() {
        let mut rows = *group;
        for neighbour in straight {
            let same = &neighbour.tile[start + nth * GROUP..][..GROUP];
            for i in 0..GROUP {
                rows[i] = or(rows[i], same[i]);
            }
        }
        for numbers in &steps.numbers[nth * steps.each..][..steps.each] {
            for i in 0..GROUP {
                rows[i] = or(rows[i], other_rows[usize::from(numbers[i])]);
            }
        }
        *group = rows;
    }
}

/// Works out, for each strip, where `side` has a line in this tile.
#[inline(always)]
fn mark_lines(tile: &Tile, side: usize, masks: &mut [LineMasks]) {
    let (sets, columns) = (&rows(tile).marks[side].sets, columns(tile));
    for strip in &mut masks[..columns.real.len()] {
        strip[..sets.len()].fill(NONE);
    }
    for (line, holding) in tile.task.tables.lines[side]
        .iter()
        .zip(&columns.holding[side])
    {
        if line.key & !tile.key[side] != 0 {
            continue;
        }
        for (set, _) in sets
            .iter()
            .enumerate()
            .filter(|&(_, marks)| line.row & !marks == 0)
        {
            for (strip, &holding) in masks.iter_mut().zip(holding) {
                strip[set] = or(strip[set], holding);
            }
        }
    }
}

/// Turns the ORed neighbours of one strip into its bits, and counts them.
#[inline(always)]
fn settle(
    tile: &mut Tile,
    strip: usize,
    own_lines: &LineMasks,
    other_lines: &LineMasks,
    counted: &mut [Vector],
) -> Counts {
    let (task, rows, real) = (tile.task, rows(tile), columns(tile).real[strip]);
    let bits = &mut tile.bits[strip * tile.matrix.strip_len..][..rows.len];
    let counted = &mut counted[..rows.len];
    let own_sets = &rows.marks[task.last_mover].of_row[..rows.len];
    let other_sets = &rows.marks[1 - task.last_mover].of_row[..rows.len];
    match task.question {
        Question::Reached => {
            // The position before was open, so only the side that moved can have a line.
            for row in 0..rows.len {
                let (reached, line) = (and(bits[row], real), own_lines[usize::from(own_sets[row])]);
                bits[row] = and(reached, not(line));
                counted[row] = and(reached, line);
            }
            let open = &tile.bits[strip * tile.matrix.strip_len..][..rows.len];
            Counts {
                open: count(tile, strip, open),
                won: count(tile, strip, counted),
            }
        }
        Question::Forced { winner } => {
            // Every position without a line is reachable, so the forward pass is not consulted.
            let flip = if winner == task.last_mover {
                not(NONE)
            } else {
                NONE
            };
            for row in 0..rows.len {
                let (has_reply, line) = (bits[row], own_lines[usize::from(own_sets[row])]);
                let open = and(
                    real,
                    not(or(line, other_lines[usize::from(other_sets[row])])),
                );
                bits[row] = or(not(has_reply), line);
                counted[row] = and(open, xor(has_reply, flip));
            }
            Counts {
                open: count(tile, strip, counted),
                won: 0,
            }
        }
    }
}

/// Counts the bits of a strip; when merging, once for each symmetry that fixes their position.
#[inline(always)]
fn count(tile: &Tile, strip: usize, bits: &[Vector]) -> u64 {
    let mut total = ones(bits);
    if tile.task.merged {
        for symmetry in tile.task.tables.keys.stabiliser(tile.key).skip(1) {
            let images = rows(tile).links.images[symmetry].numbers.as_flattened();
            let fixed_columns = columns(tile).fixed[symmetry][strip];
            for (row, (&bits, &image)) in bits.iter().zip(images).enumerate() {
                if usize::from(image) == row {
                    total += ones(&[and(bits, fixed_columns)]);
                }
            }
        }
    }
    total
}
