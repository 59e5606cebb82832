//! The growth that a claim states, such as `E*V` or `O(n^2 · b^d)`: parsed once, then evaluated
//! for each measured case.

use std::fmt;
use std::iter::Peekable;
use std::str::{Chars, FromStr};

/// Also bounds the depth of the parser's recursion.
const LONGEST: usize = 200;

/// A quantity that an expression may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Side,
    Depth,
    Branching,
    Nodes,
    Links,
    NodesBefore,
    LinksBefore,
}

const VARIABLES: [(&str, Variable); 7] = [
    ("n", Variable::Side),
    ("d", Variable::Depth),
    ("b", Variable::Branching),
    ("V", Variable::Nodes),
    ("E", Variable::Links),
    ("V0", Variable::NodesBefore),
    ("E0", Variable::LinksBefore),
];

#[derive(Clone, Debug)]
enum Term {
    Number(f64),
    Variable(Variable),
    Function(fn(f64) -> f64, Box<Term>),
    Operator(fn(f64, f64) -> f64, Box<Term>, Box<Term>),
}

/// A parsed expression, which displays as it was written.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Expression {
    text: String,
    term: Term,
    variables: Vec<Variable>,
}

impl Expression {
    /// The value, if `lookup` knows every variable and the result is finite and positive.
    pub fn evaluate(&self, lookup: &dyn Fn(Variable) -> Option<f64>) -> Option<f64> {
        self.term
            .evaluate(lookup)
            .filter(|value| value.is_finite() && *value > 0.0)
    }

    /// Whether the expression names more than the board's side.
    pub fn is_about_a_graph(&self) -> bool {
        self.variables
            .iter()
            .any(|variable| *variable != Variable::Side)
    }
}

impl Term {
    fn evaluate(&self, lookup: &dyn Fn(Variable) -> Option<f64>) -> Option<f64> {
        Some(match self {
            Term::Number(number) => *number,
            Term::Variable(variable) => lookup(*variable)?,
            Term::Function(apply, argument) => apply(argument.evaluate(lookup)?),
            Term::Operator(apply, left, right) => {
                apply(left.evaluate(lookup)?, right.evaluate(lookup)?)
            }
        })
    }

    fn join(self, apply: fn(f64, f64) -> f64, right: Term) -> Term {
        Term::Operator(apply, Box::new(self), Box::new(right))
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for Expression {
    type Err = String;

    fn from_str(text: &str) -> Result<Expression, String> {
        if text.len() > LONGEST {
            return Err(format!("an expression may be {LONGEST} bytes long at most"));
        }
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let plain = text
            .replace("**", "^")
            .replace(['·', '×', '⋅'], "*")
            .replace('²', "^2")
            .replace('³', "^3")
            .replace('−', "-");
        let mut parser = Parser {
            rest: plain.chars().peekable(),
            variables: Vec::new(),
        };
        let parsed = parser.sum().and_then(|term| match parser.peek() {
            None => Ok(term),
            Some(extra) => Err(format!("unexpected {extra:?}")),
        });
        match parsed {
            Ok(term) => Ok(Expression {
                text,
                term,
                variables: parser.variables,
            }),
            Err(problem) => Err(format!("cannot read the expression {text:?}: {problem}")),
        }
    }
}

impl TryFrom<String> for Expression {
    type Error = String;

    fn try_from(text: String) -> Result<Expression, String> {
        text.parse()
    }
}

struct Parser<'a> {
    rest: Peekable<Chars<'a>>,
    variables: Vec<Variable>,
}

impl Parser<'_> {
    fn peek(&mut self) -> Option<char> {
        self.rest.next_if_eq(&' ');
        self.rest.peek().copied()
    }

    fn take(&mut self, wanted: char) -> bool {
        self.peek();
        self.rest.next_if_eq(&wanted).is_some()
    }

    fn word(&mut self, belongs: fn(&char) -> bool) -> String {
        std::iter::from_fn(|| self.rest.next_if(belongs)).collect()
    }

    fn sum(&mut self) -> Result<Term, String> {
        let mut term = self.product()?;
        loop {
            if self.take('+') {
                term = term.join(|a, b| a + b, self.product()?);
            } else if self.take('-') {
                term = term.join(|a, b| a - b, self.product()?);
            } else {
                return Ok(term);
            }
        }
    }

    /// Terms side by side are multiplied, as in `V log V`.
    fn product(&mut self) -> Result<Term, String> {
        let mut term = self.power()?;
        loop {
            if self.take('/') {
                term = term.join(|a, b| a / b, self.power()?);
            } else if self.take('*') || self.peek().is_some_and(|c| c.is_alphabetic() || c == '(') {
                term = term.join(|a, b| a * b, self.power()?);
            } else {
                return Ok(term);
            }
        }
    }

    fn power(&mut self) -> Result<Term, String> {
        let base = self.atom()?;
        if self.take('^') {
            Ok(base.join(f64::powf, self.power()?))
        } else {
            Ok(base)
        }
    }

    fn atom(&mut self) -> Result<Term, String> {
        if self.take('(') {
            let inner = self.sum()?;
            return if self.take(')') {
                Ok(inner)
            } else {
                Err("a `)` is missing".into())
            };
        }
        match self.peek() {
            Some(first) if first.is_ascii_digit() => {
                let digits = self.word(|c| c.is_ascii_digit() || *c == '.');
                digits
                    .parse()
                    .map(Term::Number)
                    .map_err(|_| format!("`{digits}` is no number"))
            }
            Some(first) if first.is_alphabetic() => self.name(),
            Some(other) => Err(format!("unexpected {other:?}")),
            None => Err("it ends too early".into()),
        }
    }

    fn name(&mut self) -> Result<Term, String> {
        let name = self.word(|c| c.is_alphanumeric());
        if let Some((_, variable)) = VARIABLES.iter().find(|(known, _)| *known == name) {
            self.variables.push(*variable);
            return Ok(Term::Variable(*variable));
        }
        let function: fn(f64) -> f64 = match name.as_str() {
            "O" | "Θ" => |value| value,
            "log" | "log2" | "lg" => f64::log2,
            "ln" => f64::ln,
            "sqrt" => f64::sqrt,
            _ => {
                return Err(format!(
                    "`{name}` is unknown; use n, d, b, V, E, V0, E0, log and sqrt, with * between them"
                ));
            }
        };
        Ok(Term::Function(function, Box::new(self.atom()?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<f64> {
        text.parse::<Expression>()
            .unwrap()
            .evaluate(&|variable| match variable {
                Variable::Side => Some(3.0),
                Variable::Nodes => Some(8.0),
                Variable::Links => Some(10.0),
                _ => None,
            })
    }

    #[test]
    fn operators_bind_as_in_mathematics() {
        assert_eq!(value("E + V*n^2"), Some(82.0));
        assert_eq!(value("O(E · V)"), Some(80.0));
        assert_eq!(value("2^n²"), Some(512.0));
        assert_eq!(value("V log V / 2 - 1"), Some(11.0));
    }

    #[test]
    fn what_cannot_be_plotted_has_no_value() {
        for text in ["b^d", "V - E", "E/0", "E^E^E"] {
            assert_eq!(value(text), None, "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, named) in [
            ("EV", "`EV`"),
            ("(E", "`)`"),
            ("E*", "early"),
            ("E!", "'!'"),
        ] {
            assert!(
                text.parse::<Expression>().unwrap_err().contains(named),
                "{text}"
            );
        }
        assert!("(".repeat(100_000).parse::<Expression>().is_err());
    }
}
