//! An expression such as `E*V` or `n^2*b^d`, as a tree over variables of any type.

use std::f64::consts::{LN_2, TAU};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Function {
    Log,
    Ln,
    Sqrt,
    Exp,
    Factorial,
    Negative,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

/// It displays with every `*`, and with the parentheses that leave no doubt how it was read.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression<V> {
    Number(f64),
    Variable(V),
    Function(Function, Box<Self>),
    Operator(Operator, Box<Self>, Box<Self>),
}

impl<V: Copy + PartialEq + fmt::Display> Expression<V> {
    pub fn join(self, operator: Operator, right: Self) -> Self {
        Self::Operator(operator, Box::new(self), Box::new(right))
    }

    pub fn under(self, function: Function) -> Self {
        Self::Function(function, Box::new(self))
    }

    /// In the order in which they are written.
    pub fn variables(&self) -> Vec<V> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Variable(variable) => vec![*variable],
            Self::Function(_, argument) => argument.variables(),
            Self::Operator(_, left, right) => [left.variables(), right.variables()].concat(),
        }
    }

    /// The value, if `lookup` knows every variable. It need not be finite.
    pub fn evaluate(&self, lookup: &dyn Fn(V) -> Option<f64>) -> Option<f64> {
        Some(match self {
            Self::Number(number) => *number,
            Self::Variable(variable) => lookup(*variable)?,
            Self::Function(function, argument) => {
                let x = argument.evaluate(lookup)?;
                match function {
                    Function::Log => x.log2(),
                    Function::Ln => x.ln(),
                    Function::Sqrt => x.sqrt(),
                    Function::Exp => x.exp(),
                    Function::Factorial => log_factorial(x).exp(),
                    Function::Negative => -x,
                }
            }
            Self::Operator(operator, left, right) => {
                let (a, b) = (left.evaluate(lookup)?, right.evaluate(lookup)?);
                match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Divide => a / b,
                    Operator::Power => a.powf(b),
                    Operator::Min => a.min(b),
                    Operator::Max => a.max(b),
                }
            }
        })
    }

    /// The natural logarithm of the value, for values too large for a number. `lookup` gives the
    /// logarithm of each variable. It is NaN where the value is negative.
    pub fn logarithm(&self, lookup: &dyn Fn(V) -> Option<f64>) -> Option<f64> {
        let plain = |part: &Self| part.evaluate(&|variable| lookup(variable).map(f64::exp));
        Some(match self {
            Self::Number(number) => number.ln(),
            Self::Variable(variable) => lookup(*variable)?,
            Self::Function(function, x) => match function {
                Function::Log => (x.logarithm(lookup)? / LN_2).ln(),
                Function::Ln => x.logarithm(lookup)?.ln(),
                Function::Sqrt => x.logarithm(lookup)? / 2.0,
                Function::Exp => plain(x)?,
                Function::Factorial => log_factorial(plain(x)?),
                Function::Negative => plain(self)?.ln(),
            },
            Self::Operator(operator, left, right) => {
                let a = left.logarithm(lookup)?;
                let b = right.logarithm(lookup)?;
                match operator {
                    Operator::Add => a.max(b) + (-(a - b).abs()).exp().ln_1p(),
                    Operator::Subtract => a + (-(b - a).exp()).ln_1p(),
                    Operator::Multiply => a + b,
                    Operator::Divide => a - b,
                    Operator::Power => a * plain(right)?,
                    Operator::Min => a.min(b),
                    Operator::Max => a.max(b),
                }
            }
        })
    }

    /// In parentheses if it binds less tightly than `least`.
    fn within(&self, least: u8) -> String {
        let binding = match self {
            Self::Operator(Operator::Add | Operator::Subtract, ..)
            | Self::Function(Function::Negative, _) => 1,
            Self::Operator(Operator::Multiply | Operator::Divide, ..) => 2,
            Self::Operator(Operator::Power, ..) | Self::Function(Function::Factorial, _) => 3,
            _ => 4,
        };
        if binding < least {
            format!("({self})")
        } else {
            self.to_string()
        }
    }
}

/// The text of a power, which is `1` for the exponent 0.
pub fn power(base: &str, exponent: f64) -> String {
    match exponent {
        0.0 => "1".to_owned(),
        1.0 => base.to_owned(),
        _ => format!("{base}^{exponent}"),
    }
}

/// The text of a product, without its factors of 1.
pub fn product(factors: impl IntoIterator<Item = String>) -> String {
    let factors = factors.into_iter().filter(|factor| factor != "1");
    let product = factors.reduce(|product, factor| format!("{product}*{factor}"));
    product.unwrap_or("1".to_owned())
}

/// By Stirling's series, which is right to three digits from 1 on.
pub fn log_factorial(x: f64) -> f64 {
    let x = x.max(1.0);
    x * x.ln() - x + (TAU * x).ln() / 2.0 + 1.0 / (12.0 * x) - 1.0 / (360.0 * x.powi(3))
}

impl<V: Copy + PartialEq + fmt::Display> fmt::Display for Expression<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if *number != 0.0 && !(1e-6..1e15).contains(number) => {
                write!(f, "{number:e}")
            }
            Self::Number(number) => write!(f, "{number}"),
            Self::Variable(variable) => write!(f, "{variable}"),
            Self::Function(function, x) => match function {
                Function::Factorial => write!(f, "{}!", x.within(4)),
                Function::Negative => write!(f, "-{}", x.within(3)),
                _ => write!(f, "{function}({x})"),
            },
            Self::Operator(operator, a, b) => match operator {
                Operator::Add => write!(f, "{a} + {b}"),
                Operator::Subtract => write!(f, "{a} - {}", b.within(2)),
                Operator::Multiply => write!(f, "{}*{}", a.within(2), b.within(2)),
                Operator::Divide => write!(f, "{}/{}", a.within(2), b.within(3)),
                Operator::Power => write!(f, "{}^{}", a.within(4), b.within(4)),
                Operator::Min => write!(f, "min({a}, {b})"),
                Operator::Max => write!(f, "max({a}, {b})"),
            },
        }
    }
}
