//! Finding inputs and running them in parallel.
