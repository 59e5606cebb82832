//! The workloads on which the built-in storages are compared.

use std::path::Path;

use anyhow::Result;
use include_dir::{Dir, include_dir};

use super::Analysis;
use super::inputs::RunInputs;
use crate::analysis::growth::claims::Claims;
use crate::analysis::measure::record::{Operation, Survey, Trial};
use crate::analysis::measure::{Implementation, Job, Method, Plan};
use crate::batch::{self, Input};
use crate::cli::{bench, sweep, terminal};
use crate::game::{Board, Movement, Variant};
use crate::output::table::Format;
use crate::script::Options;
use crate::script::hw8::Settings;

const SAMPLES_FOLDER: &str = "samples";
const SWEEPS_FILE: &str = "sweep.csv";

/// The samples that need no option.
static SAMPLES: [(&str, Dir); 2] = [
    ("hw8", include_dir!("$CARGO_MANIFEST_DIR/data/samples/hw8")),
    (
        "sheet10",
        include_dir!("$CARGO_MANIFEST_DIR/data/samples/sheet10"),
    ),
];

/// Without `--full`, graphs on which a linear search takes over a third of a second are left out of
/// the grid.
const QUICK_SEARCH_LIMIT: f64 = 1e9;
/// So are those that may have more links.
const QUICK_LINKS: f64 = 300_000.0;

impl Analysis<'_> {
    /// Gives the claims that the report is to judge.
    pub(super) fn measure_storages(&mut self, inputs: Option<RunInputs>) -> Result<Claims> {
        self.out.claim([SWEEPS_FILE])?;
        let storages = Implementation::storages(&self.args.storage);
        let table = self.args.table();
        if let Some(inputs) = inputs {
            let method = Method {
                by_command: true,
                ..self.method()
            };
            self.time_inputs(inputs, &storages, Survey::MOST_TIMED, method)?;
        } else if table.is_none() {
            self.run_inputs(self.samples()?)?;
        }
        if let Some(tasks) = table {
            self.bench(&Job::each(tasks, &storages), self.method())?;
            return Ok(Claims::default());
        }
        self.sweep()?;
        let claims = Claims::shipped()?;
        let is_full = self.args.full;
        let jobs = bench::claimed_jobs(&claims, &storages, |trial| is_full || is_quick(trial));
        // The claims are about the default rules.
        let mut method = Method {
            options: Options::default(),
            ..self.method()
        };
        if !is_full && self.args.search_limit.is_none() {
            method.search_limit = QUICK_SEARCH_LIMIT;
        }
        self.bench(&jobs, method)?;
        Ok(claims)
    }

    /// Copies the built-in samples into the folder. One that the user has edited stays as it is.
    fn samples(&self) -> Result<Vec<Input>> {
        for (course, samples) in &SAMPLES {
            for file in samples.files() {
                let is_input = |end| file.path().extension().is_some_and(|found| found == end);
                // Those that test refusals would greet a newcomer with errors.
                let is_clean = !samples.contains(file.path().with_extension("err"));
                let copy = Path::new(SAMPLES_FOLDER).join(course).join(file.path());
                let is_wanted = ["txt", "in"].into_iter().any(is_input) && is_clean;
                // Earlier releases did not list their copies.
                let found = std::fs::read(self.out.path().join(&copy));
                if found.is_ok_and(|found| found == file.contents()) {
                    let _ = self.out.take_over(&copy);
                }
                if is_wanted && self.out.claim([&copy]).is_ok() {
                    self.out.write(&copy, file.contents())?;
                }
            }
        }
        Ok(batch::find(&[self.out.path().join(SAMPLES_FOLDER)]))
    }

    fn sweep(&mut self) -> Result<()> {
        let games = games(self.args.full)?;
        let table = sweep::table(&games, self.context)?;
        self.out.write(SWEEPS_FILE, table.render(Format::Csv))?;
        let path = self.out.path().join(SWEEPS_FILE);
        terminal::note(format_args!(
            "sweep: {} whole games; see {}",
            games.len(),
            path.display()
        ));
        self.files.push(path);
        Ok(())
    }
}

/// The games that are swept, all to their end.
fn games(full: bool) -> Result<Vec<(Variant, Option<usize>)>> {
    let mut games = Vec::new();
    let boards = [(2, 2), (3, 3), (3, 4), (4, 4), (4, 5)];
    for (rows, cols) in boards.into_iter().take(if full { 5 } else { 4 }) {
        let plain = Variant::new(Board::new(rows, cols, rows)?);
        games.push(plain);
        if rows == cols {
            games.push(Variant {
                merged: true,
                ..plain
            });
        }
        if (rows, cols) == (3, 3) {
            let movements = [Movement::Anywhere, Movement::Adjacent];
            games.extend(movements.map(|movement| Variant {
                tokens: Some(3),
                movement,
                ..plain
            }));
        }
    }
    Ok(games.into_iter().map(|game| (game, None)).collect())
}

fn is_quick(trial: &Trial) -> bool {
    let settings = Settings::default();
    let has_few_links = |plan: Plan| {
        let largest = plan.largest_graph(settings);
        largest.is_some_and(|graph| graph.links <= QUICK_LINKS)
    };
    trial.operation == Operation::CreateGraph
        && trial.played == 0
        && Plan::for_trial(*trial, settings).is_ok_and(has_few_links)
}
