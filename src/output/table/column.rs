//! A column that knows what its numbers are.

use super::Value;
use crate::output::units;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// Text, or numbers without a unit.
    #[default]
    Plain,
    /// If one of them is very long, people get them all in scientific notation.
    Count,
    Factor,
    Share,
    Bytes,
    /// Nanoseconds.
    Time,
    /// People get it without the folders that all rows share.
    Path,
    /// Text that goes below the table when room is short.
    Remark,
}

/// Who sees a column without asking for it by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shown {
    #[default]
    Always,
    /// If all its cells are equal, people get a note in its place.
    IfVaried,
    ToPrograms,
    ToPeople,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    /// For programs.
    pub(super) name: String,
    /// For people.
    pub(in crate::output) heading: String,
    /// A name for several columns at once, such as the times of all storages.
    pub(super) group: Option<String>,
    /// Whether it helps to tell the rows apart.
    pub(super) is_key: bool,
    pub(super) unit: Unit,
    pub(super) shown: Shown,
    /// How to read it.
    pub(super) note: Option<String>,
}

impl From<String> for Column {
    fn from(name: String) -> Column {
        Column {
            heading: name.clone(),
            name,
            ..Column::default()
        }
    }
}

impl Column {
    pub fn titled(&mut self, heading: &str) -> &mut Column {
        self.heading = heading.into();
        self
    }

    pub fn group(&mut self, group: &str) -> &mut Column {
        self.group = Some(group.into());
        self
    }

    pub fn unit(&mut self, unit: Unit) -> &mut Column {
        self.unit = unit;
        self
    }

    pub fn note(&mut self, note: impl Into<String>) -> &mut Column {
        self.note = Some(note.into());
        self
    }

    pub fn if_varied(&mut self) -> &mut Column {
        self.shown = Shown::IfVaried;
        self
    }

    pub fn for_programs(&mut self) -> &mut Column {
        self.for_people_if(false)
    }

    /// For a column that tells people nothing, unless some row is out of the ordinary.
    pub fn for_people_if(&mut self, is_needed: bool) -> &mut Column {
        if !is_needed {
            self.shown = Shown::ToPrograms;
        }
        self
    }
}

impl Unit {
    /// Programs get whole nanoseconds and bytes.
    pub(super) fn plain(self, cell: &Value) -> Value {
        match (cell, self) {
            (Value::Number(value) | Value::Estimate { value, .. }, Unit::Time | Unit::Bytes) => {
                Value::Decimal(*value, 0)
            }
            _ => cell.clone(),
        }
    }

    pub(super) fn figure(self, number: f64) -> String {
        match self {
            Unit::Time => units::duration(number),
            Unit::Bytes => units::bytes(number),
            Unit::Share => units::percent(number),
            Unit::Factor => units::factor(number),
            _ => units::digits(number),
        }
    }
}
