//! Judges every program on every input, in parallel, with results that do not depend on the threads.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use super::candidate::Candidate;
use super::case::Case;
use super::patience::Patience;
use super::settings::Judge;
use super::source::Source;
use super::verdict::{Finding, Verdict, quotation};
use crate::batch::{Input, Next, Share, share_out};
use crate::script::decode;

/// What the tables call the built-in interpreter.
const OWN_LABEL: &str = "noughts";
const QUOTED_BYTES: u64 = 8000;

pub struct Suite<'a> {
    pub judge: &'a Judge,
    pub inputs: &'a [Input],
    /// With none, the built-in interpreter is judged.
    pub candidates: &'a [Candidate],
    pub jobs: usize,
    pub memory: u64,
    pub fail_fast: bool,
    /// How many timeouts in a row make us give up on a program in one folder. Zero is never.
    pub patience: usize,
}

#[derive(Clone)]
pub struct CaseResult<'a> {
    pub program: &'a str,
    pub input: &'a Input,
    pub finding: Finding,
    pub time: Option<Duration>,
    /// The start of the input of a failure.
    pub quoted: String,
}

/// What the threads share.
pub struct Progress<'a> {
    programs: Vec<ProgramState<'a>>,
    sources: Vec<Source<'a>>,
}

/// What is known of one program.
struct ProgramState<'a> {
    /// Absent for the built-in interpreter.
    candidate: Option<&'a Candidate>,
    /// One for each input, with `None` inside if it is skipped.
    rows: Vec<OnceLock<Option<CaseResult<'a>>>>,
    has_timed_out: AtomicBool,
    /// Whether its first run wrote in the working folder, so that its runs could disturb each other.
    writes_files: OnceLock<bool>,
}

/// The names of the programs in the rows.
pub fn labels(candidates: &[Candidate]) -> impl Iterator<Item = &str> {
    let labels = candidates.iter().map(|candidate| &*candidate.label);
    labels.chain(candidates.is_empty().then_some(OWN_LABEL))
}

impl<'a> Suite<'a> {
    pub fn cases(&self) -> usize {
        self.inputs.len() * self.candidates.len().max(1)
    }

    pub fn start(&self) -> Progress<'a> {
        let program = |number: usize| {
            let candidate = self.candidates.get(number);
            let shares_folder = self.jobs > 1 && candidate.is_some_and(Candidate::shares_folder);
            ProgramState {
                candidate,
                rows: vec![OnceLock::new(); self.inputs.len()],
                has_timed_out: AtomicBool::new(false),
                writes_files: match shares_folder {
                    true => OnceLock::new(),
                    false => OnceLock::from(false),
                },
            }
        };
        let source = |input| Source::new(input, self.memory);
        Progress {
            programs: (0..self.candidates.len().max(1)).map(program).collect(),
            sources: self.inputs.iter().map(source).collect(),
        }
    }

    /// `done` is told of each case as it ends, from any thread. A case that fails is not run again,
    /// for a program that fails only now and then has failed.
    pub fn run(&self, progress: &Progress<'a>, done: &(dyn Fn(Option<&CaseResult>) + Sync)) {
        share_out(self.cases(), self.jobs, self.memory, &|number, share| {
            let program = &progress.programs[number / self.inputs.len()];
            let at = number % self.inputs.len();
            if !share.is_whole && program.writes_files.get() != Some(&false) {
                return Next::RetryAlone;
            }
            let row = self.row(program, &progress.sources[at], at, share);
            let finding = row.as_ref().map(|row| &row.finding);
            if !share.is_whole && finding.is_some_and(|finding| finding.needs_memory) {
                return Next::RetryAlone;
            }
            let verdict = finding.map_or(Verdict::Pass, |finding| finding.verdict);
            done(program.rows[at].get_or_init(|| row).as_ref());
            if verdict == Verdict::TimedOut && program.candidate.is_some() {
                program.has_timed_out.store(true, Relaxed);
            }
            match self.fail_fast && verdict != Verdict::Pass {
                true => Next::Stop,
                false => Next::Continue,
            }
        });
    }

    /// There is none for an input that is skipped.
    fn row(
        &self,
        program: &ProgramState<'a>,
        source: &Source,
        at: usize,
        share: Share,
    ) -> Option<CaseResult<'a>> {
        let mut case = Case::new(self.judge, share.memory, share.is_whole);
        let before = (program.writes_files.get().is_none()).then(times_in_working_folder);
        let judged = self.attempt(&mut case, program, source, at);
        if let Some(before) = before.filter(|_| case.time.is_some()) {
            (program.writes_files).get_or_init(|| before != times_in_working_folder());
        }
        let finding = judged.unwrap_or_else(Some)?;
        let mut start = Vec::new();
        // An input that cannot be read is not quoted, and the finding says why.
        if !finding.passed()
            && let Ok(input) = source.open()
        {
            let _ = input.take(QUOTED_BYTES).read_to_end(&mut start);
        }
        Some(CaseResult {
            time: case.time,
            quoted: quotation(&decode(&start), 60),
            ..self.unrun(program, at, finding)
        })
    }

    fn unrun(&self, program: &ProgramState<'a>, at: usize, finding: Finding) -> CaseResult<'a> {
        CaseResult {
            program: program.candidate.map_or(OWN_LABEL, |own| &own.label),
            input: &self.inputs[at],
            finding,
            time: None,
            quoted: String::new(),
        }
    }

    fn attempt(
        &self,
        case: &mut Case,
        program: &ProgramState,
        source: &Source,
        at: usize,
    ) -> Result<Option<Finding>, Finding> {
        let Some(candidate) = program.candidate else {
            return case.own(source);
        };
        let Some((bytes, question)) = case.parse(source)? else {
            return Ok(None);
        };
        if let Err(reason) = &candidate.program {
            return Err(Finding::new(Verdict::NoProgram, reason));
        }
        self.ensure_not_given_up(program, at)?;
        case.other(candidate, source, &bytes, &question).map(Some)
    }

    /// Fails if the program has timed out too often in a row before input `at`, in the same folder. A
    /// case that has not ended may still pass.
    fn ensure_not_given_up(&self, program: &ProgramState, at: usize) -> Result<(), Finding> {
        if !program.has_timed_out.load(Relaxed) {
            return Ok(());
        }
        let folder = |at: usize| self.inputs[at].path.parent();
        let mut patience = Patience::new(self.patience);
        for earlier in (0..at).rev().take_while(|&own| folder(own) == folder(at)) {
            match program.rows[earlier].get() {
                Some(Some(row)) => patience.record(row.finding.verdict),
                Some(None) => {}
                None => patience.record(Verdict::Interrupted),
            }
            if patience.has_run_out() {
                let mut finding = patience.given_up();
                finding.message += " (--give-up-after)";
                return Err(finding);
            }
        }
        Ok(())
    }

    /// The rows, by program and then by input, less what one thread alone would never have run.
    pub fn rows(&self, progress: &Progress<'a>) -> Vec<CaseResult<'a>> {
        let mut kept = Vec::new();
        for program in &progress.programs {
            for (at, row) in program.rows.iter().enumerate() {
                let unrun = |finding| self.unrun(program, at, finding);
                let row = match (row.get(), self.ensure_not_given_up(program, at)) {
                    (Some(None), _) => continue,
                    (_, Err(given_up)) => unrun(given_up),
                    (Some(Some(row)), _) => row.clone(),
                    (None, _) => unrun(Finding::new(Verdict::Interrupted, "not judged")),
                };
                let stops = self.fail_fast && !row.finding.passed();
                kept.push(row);
                if stops {
                    return kept;
                }
            }
        }
        kept
    }
}

/// When the working folder and each file in it were last changed.
fn times_in_working_folder() -> Vec<SystemTime> {
    let entries = fs::read_dir(".").into_iter().flatten().flatten();
    let abouts = entries.map(|entry| entry.metadata());
    (abouts.chain([Path::new(".").metadata()]))
        .filter_map(|about| about.ok()?.modified().ok())
        .collect()
}
