//! Figures for people: three significant digits and a unit.

use num_bigint::BigUint;

use crate::error::text::grouped;

/// `0.12`, `1.23`, `12.3`, `123`, `1,234`.
pub fn digits(number: f64) -> String {
    match number {
        1e15.. => format!("{number:.2e}"),
        99.95.. => grouped(number.round() as i128),
        9.995.. => format!("{number:.1}"),
        0.0 | 0.095.. => format!("{number:.2}"),
        0.0095.. => format!("{number:.3}"),
        0.00001.. => format!("{number:.5}"),
        _ => format!("{number:.1e}"),
    }
}

fn scaled(mut number: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while number >= 999.5 && unit + 1 < units.len() {
        number /= 1000.0;
        unit += 1;
    }
    match unit {
        0 => format!("{number:.0} {}", units[0]),
        _ => format!("{} {}", digits(number), units[unit]),
    }
}

/// `1.23 ms`.
pub fn duration(nanoseconds: f64) -> String {
    scaled(nanoseconds, &["ns", "µs", "ms", "s"])
}

/// `1.23 MB`.
pub fn bytes(bytes: f64) -> String {
    scaled(bytes, &["B", "kB", "MB", "GB", "TB"])
}

/// `12.0`, `1.23 k`.
pub fn count(count: f64) -> String {
    match count {
        ..999.5 => digits(count),
        _ => scaled(count, &["", "k", "M", "G", "T"]),
    }
}

/// `1.23e45`, also for a count that is too long for a float.
pub fn scientific(count: &BigUint) -> String {
    let digits = count.to_string();
    let leading = digits.get(..6).unwrap_or(&digits);
    let short = format!("{:.2e}", leading.parse().unwrap_or(0.0));
    let (mantissa, exponent) = short.split_once('e').unwrap_or_default();
    let exponent = exponent.parse().unwrap_or(0) + digits.len() - leading.len();
    format!("{mantissa}e{exponent}")
}

/// `0.4%`, `12%`.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        percent @ 1e5.. => format!("{percent:.0e}%"),
        percent @ (..9.95 | 99.5..99.95) => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

/// `12.3×`.
pub fn factor(factor: f64) -> String {
    format!("{}×", digits(factor))
}

/// `1 input`, `1,200 inputs`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count as u64))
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

    #[test]
    fn a_small_factor_keeps_two_digits() {
        assert_eq!(factor(0.0142), "0.014×");
    }
}
