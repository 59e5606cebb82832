//! Large vectors, with an error where `Vec` would end the process.

use std::mem::MaybeUninit;

use rayon::iter::ParallelExtend;

use super::{Bytes, Exceeded, threads};

/// The new memory that one thread takes from the system at a time.
const PIECE_BYTES: usize = 1 << 20;

/// Makes room for exactly `additional` more items.
pub fn reserve<T>(items: &mut Vec<T>, additional: usize) -> Result<(), Exceeded> {
    let bytes = additional.saturating_mul(size_of::<T>());
    (items.try_reserve_exact(additional)).map_err(|_| Exceeded::Allocation(Bytes(bytes as u64)))
}

/// `vec![item; len]`.
pub fn filled<T: Clone>(item: T, len: usize) -> Result<Vec<T>, Exceeded> {
    let mut items = Vec::new();
    reserve(&mut items, len)?;
    items.resize(len, item);
    Ok(items)
}

/// Adds exactly `more` zeros, on all threads if they are many, and gives them to be filled in.
pub fn lengthen<T>(items: &mut Vec<T>, more: usize) -> Result<&mut [T], Exceeded>
where
    T: Copy + Default + Send,
{
    let old = items.len();
    let piece = PIECE_BYTES / size_of::<T>();
    reserve(items, more)?;
    if more < piece {
        items.resize(old + more, T::default());
    } else {
        let mut pieces = items.spare_capacity_mut()[..more].chunks_mut(piece);
        threads::share(&mut pieces, &|pieces| {
            pieces.for_each(map_pages);
            Ok(())
        })?;
        items.par_extend(rayon::iter::repeat_n(T::default(), more));
    }
    Ok(&mut items[old..])
}

/// Asks for the pages of new memory in one call, which takes half the time of a page fault for each.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn map_pages<T>(memory: &mut [MaybeUninit<T>]) {
    let within_page = memory.as_ptr().addr() % rustix::param::page_size();
    let start = memory.as_mut_ptr().wrapping_byte_sub(within_page);
    let bytes = within_page + size_of_val(memory);
    // SAFETY: each of these pages holds a part of `memory`, and the call changes no byte of them. A
    // kernel before 5.14 declines, and maps them when they are written.
    unsafe { libc::madvise(start.cast(), bytes, libc::MADV_POPULATE_WRITE) };
}

#[cfg(not(target_os = "linux"))]
fn map_pages<T>(_: &mut [MaybeUninit<T>]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_that_the_system_refuses_is_an_error_and_the_vector_stays() {
        // No machine has so many addresses, but the request is small enough to be passed on.
        let more = isize::MAX as usize / 8;
        let mut items = vec![7u32];
        let refused = lengthen(&mut items, more).unwrap_err();
        assert_eq!(refused, Exceeded::Allocation(Bytes(4 * more as u64)));
        assert_eq!(items, [7]);
        assert_eq!(filled(0u32, more), Err(refused));
        assert_eq!(
            refused.to_string(),
            "the system would not give it 4.6 EB more memory"
        );
    }

    #[test]
    fn many_zeros_are_added_behind_what_was_there() {
        let mut items = vec![7u8; 5];
        let added = lengthen(&mut items, 3 * PIECE_BYTES + 1).unwrap();
        assert_eq!(added, vec![0; 3 * PIECE_BYTES + 1]);
        assert_eq!(items[..6], [7, 7, 7, 7, 7, 0]);
    }
}
