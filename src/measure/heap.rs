//! The allocator.

pub use std::alloc::System as CountingAllocator;
