//! Figures for people: three significant digits and a unit.

use crate::measure::Measurement;
use crate::measure::statistics::{Interval, Summary};
use crate::table::{Value, grouped};

/// `0.12`, `1.23`, `12.3`, `123`, `1,234`.
pub fn digits(number: f64) -> String {
    match number {
        1e15.. => format!("{number:.2e}"),
        99.95.. => grouped(number.round() as i128),
        9.995.. => format!("{number:.1}"),
        0.01.. => format!("{number:.2}"),
        _ => format!("{number:.1e}"),
    }
}

fn scaled(mut number: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while number >= 999.5 && unit + 1 < units.len() {
        number /= 1000.0;
        unit += 1;
    }
    let number = if unit == 0 {
        format!("{number:.0}")
    } else {
        digits(number)
    };
    format!("{number} {}", units[unit])
}

/// `1.23 ms`.
pub fn duration(nanoseconds: f64) -> String {
    scaled(nanoseconds, &["ns", "µs", "ms", "s"])
}

/// `1.23 MB`.
pub fn bytes(bytes: f64) -> String {
    scaled(bytes, &["B", "kB", "MB", "GB", "TB"])
}

/// `1.23 k`.
pub fn count(count: f64) -> String {
    scaled(count, &["", "k", "M", "G", "T"])
}

/// `1.23 ms ± 4%`, or the status of a case that has no time. One sample has no spread.
pub fn timing(case: &Measurement) -> Value {
    Value::Figure(match case.time() {
        None => case.status.name().into(),
        Some(time) if case.samples.len() == 1 => duration(time.median),
        Some(Summary { median, spread }) => {
            format!(
                "{} ± {:.0}%",
                duration(median),
                100.0 * spread / median.max(1.0)
            )
        }
    })
}

/// `12.3×`, if both are known and the ratio means something.
pub fn factor(numerator: Option<f64>, denominator: Option<f64>) -> Value {
    quotient(numerator, denominator)
        .map(|ratio| Value::Figure(format!("{}×", digits(ratio))))
        .into()
}

/// A positive, finite quotient.
pub fn quotient(numerator: Option<f64>, denominator: Option<f64>) -> Option<f64> {
    Some(numerator? / denominator?).filter(|ratio| ratio.is_finite() && *ratio > 0.0)
}

/// A number as a cell of a table.
pub fn figure(number: Option<f64>) -> Value {
    number.map(|number| Value::Figure(digits(number))).into()
}

/// `1.01 (0.98 to 1.04)`.
pub fn interval(
    Interval {
        estimate,
        low,
        high,
    }: Interval,
) -> Value {
    let bound = |value: f64| {
        if value > 999.0 {
            "∞".into()
        } else {
            format!("{value:.2}")
        }
    };
    Value::Figure(format!("{estimate:.2} ({} to {})", bound(low), bound(high)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_moves_to_the_next_unit() {
        assert_eq!(duration(999.0), "999 ns");
        assert_eq!(duration(999_700.0), "1.00 ms");
        assert_eq!(duration(4.2e12), "4,200 s");
        assert_eq!(bytes(12_345.0), "12.3 kB");
    }
}
