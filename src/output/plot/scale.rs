//! Axes: how far each reaches, and where its ticks stand.

use crate::output::units;

/// Keeps an extreme value from making an axis that cannot be divided.
const REACH: f64 = 1e300;

/// What an axis shows. The first three are logarithmic.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Count,
    Bytes,
    /// Nanoseconds.
    Time,
    Whole,
    /// From 0 to 1.
    Share,
    /// The value i stands for the name at the place i.
    Names(Vec<String>),
}

/// A scale that is fitted to some values. On a logarithmic one, its ends are powers of ten.
pub struct Span<'a> {
    scale: &'a Scale,
    low: f64,
    high: f64,
}

impl Scale {
    fn is_logarithmic(&self) -> bool {
        matches!(self, Self::Count | Self::Bytes | Self::Time)
    }

    fn place(&self, value: f64) -> f64 {
        match self.is_logarithmic() {
            true => value.clamp(1.0 / REACH, REACH).log10(),
            false => value,
        }
    }

    pub(super) fn span(&self, values: impl Iterator<Item = f64> + Clone) -> Span<'_> {
        let places = values
            .filter(|value| value.is_finite() && (*value > 0.0 || !self.is_logarithmic()))
            .map(|value| self.place(value));
        let least = places.clone().reduce(f64::min).unwrap_or(0.0);
        let most = places.reduce(f64::max).unwrap_or(1.0);
        let room = (0.04 * (most - least)).max(0.04);
        let (low, high) = match self {
            Scale::Share => (0.0, 1.0),
            Scale::Names(names) => (-0.5, names.len().max(1) as f64 - 0.5),
            Scale::Whole => (least - room.max(0.5), most + room.max(0.5)),
            _ => (least - room, most + room),
        };
        Span {
            scale: self,
            low,
            high,
        }
    }
}

impl Span<'_> {
    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let share = (self.scale.place(value) - self.low) / (self.high - self.low);
        if share.is_nan() {
            0.0
        } else {
            share.clamp(0.0, 1.0)
        }
    }

    /// The value at that share of the axis.
    fn value(&self, share: f64) -> f64 {
        let place = self.low + share * (self.high - self.low);
        match self.scale.is_logarithmic() {
            true => 10f64.powf(place),
            false => place,
        }
    }

    /// At most so many round values, with their texts.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let length = self.high - self.low;
        let values = match self.scale {
            Scale::Share => vec![0.0, 0.5, 1.0],
            Scale::Whole | Scale::Names(_) => round_values(self.low, self.high, most, 1.0),
            _ if length > 2.0 => {
                let powers = round_values(self.low, self.high, most, 1.0);
                powers.into_iter().map(|power| 10f64.powf(power)).collect()
            }
            _ if length > 1.0 => {
                let powers = multiples(self.low - 1.0, self.high, 1.0).into_iter();
                let values =
                    powers.flat_map(|power| [1.0, 3.0].map(|digit| digit * 10f64.powf(power)));
                values
                    .filter(|value| (self.low..=self.high).contains(&value.log10()))
                    .collect()
            }
            // So short a stretch is nearly linear.
            _ => round_values(self.value(0.0), self.value(1.0), most, 0.0),
        };
        values
            .into_iter()
            .map(|value| (value, self.text(value)))
            .collect()
    }

    fn text(&self, value: f64) -> String {
        let text = match self.scale {
            Scale::Names(names) => return names.get(value as usize).cloned().unwrap_or_default(),
            // Adding 0 turns -0 into 0.
            Scale::Whole => return (value + 0.0).to_string(),
            Scale::Share => return format!("{:.0}%", 100.0 * value),
            Scale::Bytes => units::bytes(value),
            Scale::Time => units::duration(value),
            _ if self.high > 15.0 || self.low < -3.0 => {
                return format!("{value:.1e}").replace(".0e", "e");
            }
            Scale::Count => units::count(value),
        };
        let is_unit = |c: char| !c.is_ascii_digit() && !".,".contains(c);
        let (number, unit) = text.split_at(text.find(is_unit).unwrap_or(text.len()));
        match number.contains('.') {
            true => {
                number
                    .trim_end_matches('0')
                    .trim_end_matches('.')
                    .to_owned()
                    + unit
            }
            false => text,
        }
    }
}

fn multiples(low: f64, high: f64, step: f64) -> Vec<f64> {
    let numbers = (low / step).ceil() as i64..=(high / step).floor() as i64;
    numbers.map(|number| number as f64 * step).collect()
}

/// In steps of 1, 2 or 5 times a power of ten, and of at least `least_step`.
fn round_values(low: f64, high: f64, most: usize, least_step: f64) -> Vec<f64> {
    let least = least_step.max((high - low) / most as f64);
    let power = 10f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    multiples(
        low,
        high,
        steps.find(|step| *step >= least).unwrap_or(10.0 * power),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(scale: Scale, ends: [f64; 2]) -> Vec<String> {
        let ticks = scale.span(ends.into_iter()).ticks(5).into_iter();
        ticks.map(|(_, text)| text).collect()
    }

    #[test]
    fn ticks_are_round_on_long_and_short_axes() {
        assert_eq!(texts(Scale::Time, [2e3, 3e9]), ["10 µs", "1 ms", "100 ms"]);
        assert_eq!(texts(Scale::Count, [20.0, 400.0]), ["30", "100", "300"]);
        assert_eq!(texts(Scale::Count, [1.0, 2.0]), ["1", "1.5", "2"]);
        assert_eq!(texts(Scale::Whole, [0.0, 9.0]), ["0", "2", "4", "6", "8"]);
    }
}
