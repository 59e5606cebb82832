//! One cell of a table.

use num_bigint::BigUint;

use crate::error::text::{group_digits, grouped, printable};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The column does not apply to this row.
    Empty,
    Bool(bool),
    Integer(i128),
    /// An exact count of any length. JSON gets a string above 2^53, where readers would round it.
    Count(BigUint),
    /// A number, and how many decimals to show.
    Decimal(f64, usize),
    Text(String),
    /// A number with its unit, such as `1.5 ms`: text that is aligned like a number.
    Figure(String),
    /// A measured number, with at least six significant digits.
    Number(f64),
    /// A measured number with its interval. A table without columns for those shows the number.
    Estimate {
        value: f64,
        low: f64,
        high: f64,
        noisy: bool,
    },
    /// Why there is no figure. Programs get an empty cell.
    Absent(&'static str),
    /// Only a page shows them as links.
    Links(Vec<Link>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub text: String,
    /// The name of a file beside the page.
    pub file: String,
}

/// A `Vec<Value>` from anything that converts to one: `row!["hash", 3, Some(true)]`.
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::output::table::Value::from($value)),*] };
}
pub(crate) use row;

impl Value {
    /// A number with at least six significant digits.
    pub fn significant(number: f64) -> Value {
        let whole_digits = if number == 0.0 {
            6.0
        } else {
            number.abs().log10().floor() + 1.0
        };
        Self::Decimal(number, (6.0 - whole_digits).clamp(0.0, 30.0) as usize)
    }

    pub fn is_number(&self) -> bool {
        !matches!(
            self,
            Self::Empty | Self::Bool(_) | Self::Text(_) | Self::Links(_)
        )
    }

    /// How far an estimate's interval reaches, in whole percent of its value. `None` if it has none.
    pub(super) fn margin(&self) -> Option<u64> {
        let Self::Estimate {
            value, low, high, ..
        } = *self
        else {
            return None;
        };
        let percent = 100.0 * (high - value).max(value - low) / value;
        // A percent that is whole but for rounding errors is not raised to the next.
        (percent.is_finite() && percent > 0.0).then(|| (percent - 1e-6).ceil() as u64)
    }

    /// For a program to read.
    pub(super) fn plain(&self) -> String {
        match self {
            Self::Bool(value) => value.to_string(),
            Self::Integer(value) => value.to_string(),
            Self::Count(value) => value.to_string(),
            Self::Decimal(value, decimals) if value.is_finite() => format!("{value:.decimals$}"),
            Self::Text(text) | Self::Figure(text) => printable(text).into_owned(),
            Self::Number(value) | Self::Estimate { value, .. } => Self::significant(*value).plain(),
            Self::Links(links) => {
                Vec::from_iter(links.iter().map(|link| printable(&link.text))).join(", ")
            }
            Self::Empty | Self::Absent(_) | Self::Decimal(..) => String::new(),
        }
    }

    /// For a person to read.
    pub fn readable(&self) -> String {
        match self {
            Self::Integer(value) => grouped(*value),
            Self::Count(value) => group_digits(&value.to_string()),
            Self::Absent(why) => why.to_string(),
            other => other.plain(),
        }
    }

    /// An apostrophe stands before text that a spreadsheet would run as a formula.
    pub(super) fn csv(&self) -> String {
        let text = self.plain();
        let is_text = matches!(self, Self::Text(_) | Self::Figure(_) | Self::Links(_));
        match is_text && text.trim_start().starts_with(['=', '+', '-', '@']) {
            true => format!("'{text}"),
            false => text,
        }
    }

    pub(super) fn json(&self) -> String {
        match self {
            Self::Text(text) | Self::Figure(text) => {
                serde_json::Value::from(text.as_str()).to_string()
            }
            Self::Links(_) => Self::Text(self.plain()).json(),
            Self::Count(value) if *value > BigUint::from(1u64 << 53) => format!("\"{value}\""),
            other => Some(other.plain())
                .filter(|text| !text.is_empty())
                .unwrap_or("null".into()),
        }
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(value: $integer) -> Self {
                Self::Integer(value as i128)
            }
        }
    )*};
}
integers!(u32, u64, usize, i32, i64, i128);

impl From<BigUint> for Value {
    fn from(value: BigUint) -> Self {
        Self::Count(value)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        let finite = number.is_finite().then_some(Self::Number(number));
        finite.unwrap_or(Self::Empty)
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}
