//! The storages and the sweep engines, held to a naive model and to exact tables.

#[path = "../common/mod.rs"]
mod common;

mod counting;
mod forecasts;
mod library;
mod limits;
mod model;
mod scripts;
mod solving;
mod truth;
