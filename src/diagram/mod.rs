//! Drawing graphs and grids.
