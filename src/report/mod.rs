//! Tables, plots and claims from CSV.
