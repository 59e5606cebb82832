//! Running the user's inputs, and timing the ones that matter.

use std::cmp::Reverse;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::Analysis;
use crate::analysis::measure::record::{Contents, Entry};
use crate::analysis::measure::{Implementation, Job, JobResult, Method, Task, survey};
use crate::batch::{Input, Record, Status};
use crate::cli::bench::{Runner, saving};
use crate::cli::{Exit, run, terminal};

const OUTPUTS: &str = "outputs";
const WHOLES_FILE: &str = "inputs.csv";
const COMMANDS_FILE: &str = "commands.csv";
/// The time for one input on one storage or program, without `--full`.
const INPUT_TIME: Duration = Duration::from_secs(60);
/// The commands that are kept of all the inputs together, and at least of each.
const MOST_STEPS: usize = 10_000;
const FEWEST_STEPS: usize = 50;

/// Inputs that have been run, with their outputs in the folder.
pub struct RunInputs {
    inputs: Vec<Input>,
    records: Vec<Record>,
}

impl Analysis<'_> {
    /// `None` if no input could be run, which has then been said.
    pub(super) fn run_inputs(&mut self, inputs: Vec<Input>) -> Result<Option<RunInputs>> {
        self.claim_measurements(&[WHOLES_FILE, COMMANDS_FILE])?;
        let below = Path::new(OUTPUTS);
        let records = run::into_folder(&inputs, self.options, self.out, below, self.context)?;
        let count = |status| records.iter().filter(|own| own.status == status).count();
        if count(Status::Skipped) == records.len() {
            terminal::error("no input found: folders are searched for *.txt, *.in and *.hw8");
            self.exit = Exit::NothingToDo;
            return Ok(None);
        }
        if count(Status::Failed) > 0 {
            self.exit = Exit::Trouble;
        }
        if count(Status::Failed) == records.len() {
            // Going on would push the errors off the screen.
            return Ok(None);
        }
        let tally = run::tally(&records);
        let outputs = self.out.path().join(below);
        terminal::note(format_args!("run: {tally}; see {}", outputs.display()));
        Ok(Some(RunInputs { inputs, records }))
    }

    /// Measures at most `most` inputs, whole and, if the method says so, by command.
    pub(super) fn time_inputs(
        &mut self,
        RunInputs { inputs, records }: RunInputs,
        implementations: &[Implementation],
        most: usize,
        mut method: Method,
    ) -> Result<()> {
        method.time = (!self.args.full).then_some(INPUT_TIME);
        let (survey, mut chosen) = survey::choose(&inputs, &records, most);
        chosen.retain(|own| {
            let input = &inputs[own.place];
            if !input.can_be_reread() {
                let why = "a pipe cannot be read again to be timed; save it to a file";
                terminal::error(format_args!("{}: {why}", input.label()));
                self.exit = Exit::Trouble;
            }
            input.can_be_reread()
        });
        let tasks = Task::of_inputs(inputs);
        let jobs = Job::each(
            chosen.iter().map(|own| tasks[own.place].clone()),
            implementations,
        );
        let mut contents = Job::contents(&jobs, &method);
        contents.extend((jobs.len() < survey.inputs).then_some(Contents::Weights));

        terminal::note(format_args!(
            "inputs: timing {} of {}",
            jobs.len(),
            survey.inputs
        ));
        let steps = self.journal(COMMANDS_FILE, &contents, Some(survey.clone()))?;
        contents.retain(|part| *part != Contents::Steps);
        let wholes = self.journal(WHOLES_FILE, &contents, Some(survey))?;
        steps.expect(&jobs, &method);
        wholes.expect(&jobs, &method);

        let mut weights = chosen.iter().map(|own| own.weight as f64);
        let mut push = |result: &JobResult| {
            let weight = weights.next().unwrap_or(1.0);
            let weighted = |mut entry: Entry| {
                entry.2.weight = weight;
                entry
            };
            let slowest = slowest_steps(result, jobs.len());
            steps.push(result, result.steps(slowest.iter().copied()).map(weighted))?;
            wholes.push(result, result.wholes().map(weighted))
        };
        let mut runner = Runner::new(method, self.context)?.quiet();
        let exit = saving(&[&steps, &wholes], || runner.each(&jobs, &mut push))?;
        self.exit = self.exit.max(exit);
        self.add_to_report(&steps);
        self.add_to_report(&wholes);
        Ok(())
    }
}

/// The places of the slowest commands of one of so many `inputs`; of all, unless it has very many.
fn slowest_steps(result: &JobResult, inputs: usize) -> Vec<usize> {
    let time = |place: usize| -> f64 {
        let parts = result.cases.iter().filter_map(|case| case.parts.get(place));
        parts.filter_map(|part| Some(part.time()?.value)).sum()
    };
    let mut places: Vec<usize> = (0..result.steps.len()).collect();
    places.sort_by_cached_key(|&place| Reverse(time(place) as u64));
    places.truncate((MOST_STEPS / inputs.max(1)).max(FEWEST_STEPS));
    places.sort();
    places
}
