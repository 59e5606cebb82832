//! Vectors of 256 bits, and their transposition.
//!
//! Everything here is plain arithmetic on four words, always inlined, so that the compiler turns
//! it into the instructions of whichever path in [`super::path`] it ends up in.
//!
//! A vector holds 256 columns of one row, dealt to the words in turn. Transposing each word of 64
//! such rows then leaves the columns in order, one word each:
//!
//! ```text
//!           word 0        word 1        word 2        word 3
//! row r     0, 4 … 252    1, 5 … 253    2, 6 … 254    3, 7 … 255     a bit for each column
//! vector v  column 4v     column 4v+1   column 4v+2   column 4v+3    a bit for each row
//! ```

use std::array::from_fn;

pub type Vector = [u64; WORDS];
/// 64 rows of one strip, or their transpose.
pub type Block = [Vector; BLOCK_ROWS];

pub const WORDS: usize = 4;
pub const STRIP_COLUMNS: usize = WORDS * 64;
pub const BLOCK_ROWS: usize = 64;
/// Rows or columns handled together, in registers.
pub const GROUP: usize = 8;
pub const NONE: Vector = [0; WORDS];
pub const ALL: Vector = [!0; WORDS];

#[inline(always)]
pub fn or(a: Vector, b: Vector) -> Vector {
    [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]]
}

#[inline(always)]
pub fn and(a: Vector, b: Vector) -> Vector {
    [a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]]
}

#[inline(always)]
pub fn not(a: Vector) -> Vector {
    [!a[0], !a[1], !a[2], !a[3]]
}

#[inline(always)]
pub fn ones(vectors: &[Vector]) -> u64 {
    let mut total = 0;
    for word in vectors.as_flattened() {
        total += u64::from(word.count_ones());
    }
    total
}

/// The strip, word and bit of a column.
pub fn place(column: usize) -> (usize, usize, usize) {
    (
        column / STRIP_COLUMNS,
        column % WORDS,
        column % STRIP_COLUMNS / WORDS,
    )
}

/// One vector for each strip, with a bit set for each column that `is_set`.
pub fn column_mask(is_set: impl ExactSizeIterator<Item = bool>) -> Vec<Vector> {
    let mut mask = vec![NONE; is_set.len().div_ceil(STRIP_COLUMNS)];
    for (column, set) in is_set.enumerate() {
        let (strip, word, bit) = place(column);
        mask[strip][word] |= u64::from(set) << bit;
    }
    mask
}

/// Transposes each of the four 64×64 bit matrices of a block, in two rounds of three exchanges.
#[inline(always)]
pub fn transpose(from: &Block, to: &mut Block) {
    for first in 0..GROUP {
        let mut rows = from_fn(|i| from[first + GROUP * i]);
        exchange_all::<32, 16, 8>(&mut rows);
        for (i, row) in rows.into_iter().enumerate() {
            to[first + GROUP * i] = row;
        }
    }
    for rows in to.as_chunks_mut().0 {
        exchange_all::<4, 2, 1>(rows);
    }
}

#[inline(always)]
fn exchange_all<const FAR: u32, const MIDDLE: u32, const NEAR: u32>(rows: &mut [Vector; GROUP]) {
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = *rows;
    exchange::<FAR>(&mut a, &mut e);
    exchange::<FAR>(&mut b, &mut f);
    exchange::<FAR>(&mut c, &mut g);
    exchange::<FAR>(&mut d, &mut h);
    exchange::<MIDDLE>(&mut a, &mut c);
    exchange::<MIDDLE>(&mut b, &mut d);
    exchange::<MIDDLE>(&mut e, &mut g);
    exchange::<MIDDLE>(&mut f, &mut h);
    exchange::<NEAR>(&mut a, &mut b);
    exchange::<NEAR>(&mut c, &mut d);
    exchange::<NEAR>(&mut e, &mut f);
    exchange::<NEAR>(&mut g, &mut h);
    *rows = [a, b, c, d, e, f, g, h];
}

/// Swaps every second run of `RUN` bits in `upper` with the run before it in `lower`.
#[inline(always)]
fn exchange<const RUN: u32>(upper: &mut Vector, lower: &mut Vector) {
    let even_runs = u64::MAX / ((1 << RUN) + 1);
    for word in 0..WORDS {
        let difference = (upper[word] >> RUN ^ lower[word]) & even_runs;
        lower[word] ^= difference;
        upper[word] ^= difference << RUN;
    }
}

#[inline(always)]
pub fn xor(a: Vector, b: Vector) -> Vector {
    [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
}
