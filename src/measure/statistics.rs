//! Medians, spreads, and the two intervals that verdicts rest on.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

/// An estimate with the range in which the truth probably lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    fn around(estimate: f64, margin: f64) -> Interval {
        Interval {
            estimate,
            low: estimate - margin,
            high: estimate + margin,
        }
    }
}

/// The median of some samples, and their median distance from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub median: f64,
    pub spread: f64,
}

impl Summary {
    /// `None` without samples.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Summary> {
        let samples: Vec<f64> = samples.into_iter().collect();
        let middle = median(samples.clone())?;
        let spread = median(
            samples
                .iter()
                .map(|sample| (sample - middle).abs())
                .collect(),
        )?;
        Some(Summary {
            median: middle,
            spread,
        })
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}

/// The arithmetic mean; not a number if there are no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The least-squares exponent k of y = c·x^k with its 95% interval, from three or more positive
/// points that differ in x.
pub fn exponent(points: &[(f64, f64)]) -> Option<Interval> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().map(|(x, y)| (x.ln(), y.ln())).unzip();
    let (mean_x, mean_y) = (mean(&xs), mean(&ys));
    let centred = || xs.iter().zip(&ys).map(|(x, y)| (x - mean_x, y - mean_y));
    let variation: f64 = centred().map(|(x, _)| x * x).sum();
    if points.len() < 3 || variation < 1e-12 {
        return None;
    }
    let slope = centred().map(|(x, y)| x * y).sum::<f64>() / variation;
    let residual: f64 = centred().map(|(x, y)| (y - slope * x).powi(2)).sum();
    let freedom = points.len() - 2;
    let error = (residual / freedom as f64 / variation).sqrt();
    slope
        .is_finite()
        .then(|| Interval::around(slope, error * student_t(0.95, freedom)))
}

/// The ratio of the geometric means of `new` and `old`, with Welch's interval on their logarithms.
/// Needs two positive samples on each side.
pub fn ratio(old: &[f64], new: &[f64], confidence: f64) -> Option<Interval> {
    // The mean of the logarithms, its variance, and the degrees of freedom.
    let describe = |samples: &[f64]| {
        let logs: Vec<f64> = samples
            .iter()
            .filter(|s| **s > 0.0)
            .map(|s| s.ln())
            .collect();
        let (count, centre) = (logs.len() as f64, mean(&logs));
        let squares: f64 = logs.iter().map(|log| (log - centre).powi(2)).sum();
        (logs.len() >= 2).then_some((centre, squares / (count - 1.0) / count, count - 1.0))
    };
    let (old_mean, old_variance, old_freedom) = describe(old)?;
    let (new_mean, new_variance, new_freedom) = describe(new)?;
    let variance = old_variance + new_variance;
    let freedom = variance.powi(2)
        / (old_variance.powi(2) / old_freedom + new_variance.powi(2) / new_freedom);
    let margin = variance.sqrt() * student_t(confidence, (freedom as usize).max(1));
    let logs = Interval::around(new_mean - old_mean, margin);
    Some(Interval {
        estimate: logs.estimate.exp(),
        low: logs.low.exp(),
        high: logs.high.exp(),
    })
}

/// The t within which a Student variable lies with probability `confidence`.
fn student_t(confidence: f64, freedom: usize) -> f64 {
    // Beyond this the quantile moves by less than 1%, and the series would only get longer.
    let freedom = freedom.min(200);
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..50 {
        let angle = (low + high) / 2.0;
        if central_probability(angle, freedom) < confidence {
            low = angle
        } else {
            high = angle
        }
    }
    (freedom as f64).sqrt() * low.tan()
}

/// P(|T| < √freedom · tan angle), which for whole degrees of freedom is a finite series in cos.
fn central_probability(angle: f64, freedom: usize) -> f64 {
    let (sin, cos) = angle.sin_cos();
    let odd = freedom % 2;
    let (mut sum, mut term) = (0.0, if odd == 1 { cos } else { 1.0 });
    for power in (odd..freedom.saturating_sub(1)).step_by(2) {
        sum += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if odd == 1 {
        FRAC_2_PI * (angle + sin * sum)
    } else {
        sin * sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_printed_tables() {
        for (confidence, freedom, t) in [
            (0.95, 1, 12.706),
            (0.95, 2, 4.303),
            (0.95, 5, 2.571),
            (0.95, 30, 2.042),
            (0.99, 8, 3.355),
        ] {
            assert!(
                (student_t(confidence, freedom) - t).abs() < 1e-3,
                "{confidence} {freedom}"
            );
        }
    }

    #[test]
    fn an_exact_power_has_no_margin() {
        let fit = exponent(&[(2.0, 12.0), (10.0, 300.0), (50.0, 7500.0)]).unwrap();
        assert!(
            (fit.low - 2.0).abs() < 1e-6 && (fit.high - 2.0).abs() < 1e-6,
            "{fit:?}"
        );
        assert_eq!(exponent(&[(2.0, 1.0), (2.0, 2.0), (2.0, 3.0)]), None);
    }

    #[test]
    fn one_outlier_moves_neither_median_nor_spread() {
        let summary = Summary::of([9.0, 10.0, 11.0, 10.0, 900.0]);
        assert_eq!(
            summary,
            Some(Summary {
                median: 10.0,
                spread: 1.0
            })
        );
    }
}
