//! What became of a case, and why.

use std::fmt;

use super::quantity::Quantity;
use crate::analysis::measure::record::{Checked, Status};
use crate::output::units;

/// The worst comes first. It displays as its word in the `verdict` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Regressed,
    #[strum(to_string = "not judged")]
    NotJudged,
    /// It costs more, in a change that ends a leak, a crash or a wrong answer.
    Repaired,
    /// It is worse in a way that the gate was told not to judge.
    #[strum(to_string = "not gated")]
    NotGated,
    Improved,
    New,
    /// Neither run measured it, and that is no sign of a regression.
    Skipped,
    Unchanged,
}

/// One ground for a verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// `None` is a case that the run lacks.
    Status {
        old: Option<Status>,
        new: Option<Status>,
    },
    Answers {
        old: Option<Checked>,
        new: Checked,
    },
    Moved(Movement),
    Obstacle(Obstacle),
}

/// A quantity in two runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Movement {
    pub quantity: Quantity,
    pub old: f64,
    pub new: f64,
}

/// Why a gate could not have seen a regression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    OtherInput,
    OtherProcessor,
    OtherMethod,
    Unfinished(Status),
    OldRunIsPartial,
    NoCounters,
    Lost(Quantity),
    Unchecked,
    OneSample,
    Noise,
}

impl Obstacle {
    /// Whether the two figures are not of the same thing, though another earlier run may have one that is.
    pub fn is_mismatch(self) -> bool {
        matches!(
            self,
            Self::OtherInput | Self::OtherProcessor | Self::OtherMethod
        )
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::OtherInput => "measure the old build again on today's input",
            Self::OtherProcessor => "measure both builds on one machine, as `noughts gate` does",
            Self::OtherMethod => "measure both builds again, with the same options",
            Self::Unfinished(Status::Timeout) => "give bench a larger --budget, or smaller cases",
            Self::Unfinished(_) => "bench says why; --exclude leaves a case out",
            Self::OldRunIsPartial => "finish it with bench --resume, or name all its shards",
            Self::NoCounters => "give bench --instrument for both runs, or use --gate time",
            Self::Lost(_) | Self::Unchecked => "build and measure both programs in the same way",
            Self::OneSample => "give bench --samples 5 or more",
            Self::Noise => "give bench more --samples, or gate on counts",
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherInput => "the input has changed",
            Self::OtherProcessor => "measured on different processors",
            Self::OtherMethod => "measured in different ways",
            Self::Unfinished(Status::Timeout) => "it runs out of time",
            Self::Unfinished(Status::Skipped) => "it is skipped",
            Self::Unfinished(_) => "it fails",
            Self::OldRunIsPartial => "the old run is not complete",
            Self::NoCounters => "no counters in common",
            Self::Lost(quantity) => return write!(f, "{quantity} is no longer counted"),
            Self::Unchecked => "its answers are no longer checked",
            Self::OneSample => "only one sample",
            Self::Noise => "too noisy to rule out twice the time",
        })
    }
}

impl Movement {
    /// As in `+12.5%` or `3.1×`. A rise from zero has none.
    pub fn change(self) -> Option<String> {
        let ratio = Some(self.new / self.old).filter(|ratio| ratio.is_finite())?;
        Some(match ratio {
            2.0.. => units::factor(ratio),
            _ => format!("{:+.1}%", 100.0 * (ratio - 1.0)),
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |status: Option<Status>| status.map_or("missing", Status::name);
        match *self {
            Self::Status {
                old: None,
                new: Some(Status::Ok),
            } => f.write_str("only in the new run"),
            Self::Status { old, new } => write!(f, "was {}, now {}", name(old), name(new)),
            Self::Answers { old, new } => match (old, new) {
                (_, Checked::Pass) => f.write_str("its answers are right now"),
                (Some(Checked::Pass), _) => {
                    write!(f, "its answers were right, now: {}", new.name())
                }
                _ => write!(f, "its answers: {}", new.name()),
            },
            Self::Moved(movement) => {
                let Movement { quantity, old, new } = movement;
                let name = quantity.title();
                write!(f, "{name} {} → {}", quantity.show(old), quantity.show(new))?;
                (movement.change()).map_or(Ok(()), |change| write!(f, " ({change})"))
            }
            Self::Obstacle(obstacle) => obstacle.fmt(f),
        }
    }
}
