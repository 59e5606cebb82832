//! `--compare graph`: whether an output describes the graphs, evaluations and results that it must.

mod evaluation;
mod game;
mod graph;
mod links;
mod matching;
mod review;
mod script;
mod sequence;

use super::probes::Prober;
use super::reference::Reference;
use super::verdict::{Finding, Verdict};
use crate::judge::reader::{self, Output, Words};

/// An error is the first fault that was found.
type Judged = Result<(), Finding>;

pub struct Examiner<'a> {
    pub words: &'a Words,
    /// Absent for an output that was stored.
    pub prober: Option<&'a Prober<'a>>,
    pub memory: u64,
}

impl Examiner<'_> {
    pub fn judge(&self, stdout: Vec<u8>, reference: &Reference) -> Finding {
        let output = Output::new(reader::text(stdout));
        if let Err(unclear) = output.ensure_text() {
            return output.unclear(unclear);
        }
        let judged = match reference {
            Reference::Hw8 { answers, .. } => self.script(&output.text, answers).map(|()| None),
            Reference::Sheet10(replay) => self.game(&output, replay),
        };
        let remark = match judged {
            Err(finding) => return finding,
            Ok(Some(remark)) => remark,
            Ok(None) if reference.has_answer() || reference.mistake().is_some() => String::new(),
            Ok(None) => "this input asks for no graph, evaluation or result".to_owned(),
        };
        Finding::new(Verdict::Pass, remark)
    }
}
