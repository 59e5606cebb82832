//! Reading an expression as people write one.
//!
//! Factors side by side are multiplied, and a function without parentheses takes the power that
//! follows it: `n b^d log b^d` is `n*b^d*log(b^d)`.

use std::fmt::Display;
use std::str::FromStr;

use strum::VariantArray;

use super::expression::{Expression, Function, Operator};
use super::variable::Variable;

/// What a claim or a bound states.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Growth {
    pub(super) expression: Expression<Variable>,
}

/// Ten times a usual claim. It also bounds the depth of the recursion.
const LONGEST: usize = 200;

/// Other spellings, each with what stands for it.
const SPELLINGS: [(&str, &str); 26] = [
    ("**", "^"),
    ("·", "*"),
    ("×", "*"),
    ("⋅", "*"),
    ("∙", "*"),
    ("−", "-"),
    ("²", "^2 "),
    ("³", "^3 "),
    ("⁴", "^4 "),
    ("ⁿ", "^n "),
    ("ᵈ", "^d "),
    ("₀", "0"),
    ("₂", "2"),
    ("√", "sqrt "),
    ("{", "("),
    ("}", ")"),
    ("|", ""),
    ("\\cdot", "*"),
    ("\\times", "*"),
    ("\\", ""),
    ("$", ""),
    ("_", ""),
    ("Theta", "O"),
    ("theta", "O"),
    ("Θ", "O"),
    ("θ", "O"),
];

/// The longer of two names that begin alike comes first.
const FUNCTIONS: [(&str, Function); 7] = [
    ("log10", Function::Log),
    ("log2", Function::Log),
    ("log", Function::Log),
    ("lg", Function::Log),
    ("ln", Function::Ln),
    ("sqrt", Function::Sqrt),
    ("exp", Function::Exp),
];

impl Growth {
    /// With every `*`, and with the parentheses that leave no doubt.
    pub fn read_as(&self) -> String {
        self.expression.to_string()
    }
}

impl FromStr for Growth {
    type Err = String;

    fn from_str(text: &str) -> Result<Growth, String> {
        let respell = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
        let plain = SPELLINGS.iter().fold(text.to_owned(), respell);
        match parse(&plain, Variable::VARIANTS) {
            Ok(expression) => Ok(Growth { expression }),
            Err(problem) => Err(format!("cannot read the expression {text:?}: {problem}")),
        }
    }
}

impl TryFrom<String> for Growth {
    type Error = String;

    fn try_from(text: String) -> Result<Growth, String> {
        text.parse()
    }
}

/// Reads an expression in these variables, which are written as they display.
pub fn parse<V: Copy + PartialEq + Display>(text: &str, variables: &[V]) -> Parsed<V> {
    if text.len() > LONGEST {
        return Err(format!("it may be {LONGEST} bytes long at most"));
    }
    let mut parser = Parser {
        rest: text,
        variables,
    };
    let expression = parser.sum()?;
    match parser.peek() {
        None => Ok(expression),
        Some(extra) => Err(format!("unexpected {extra:?}")),
    }
}

struct Parser<'a, V> {
    rest: &'a str,
    variables: &'a [V],
}

type Parsed<V> = Result<Expression<V>, String>;

impl<V: Copy + PartialEq + Display> Parser<'_, V> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn take(&mut self, wanted: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(wanted);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        (self.take(wanted).then_some(())).ok_or_else(|| format!("a `{wanted}` is missing"))
    }

    fn sum(&mut self) -> Parsed<V> {
        let mut term = self.product()?;
        loop {
            if self.take("+") {
                term = term.join(Operator::Add, self.product()?);
            } else if self.take("-") {
                term = term.join(Operator::Subtract, self.product()?);
            } else {
                return Ok(term);
            }
        }
    }

    fn product(&mut self) -> Parsed<V> {
        let mut term = self.power()?;
        loop {
            if self.take("/") {
                term = term.join(Operator::Divide, self.power()?);
            } else if self.take("*") || self.peek().is_some_and(|c| c.is_alphabetic() || c == '(') {
                term = term.join(Operator::Multiply, self.power()?);
            } else {
                return Ok(term);
            }
        }
    }

    fn power(&mut self) -> Parsed<V> {
        if self.take("-") {
            return Ok(self.power()?.under(Function::Negative));
        }
        let mut base = self.atom()?;
        while self.take("!") {
            base = base.under(Function::Factorial);
        }
        if self.take("^") {
            Ok(base.join(Operator::Power, self.power()?))
        } else {
            Ok(base)
        }
    }

    fn atom(&mut self) -> Parsed<V> {
        if self.take("(") {
            let inner = self.sum()?;
            return self.expect(")").map(|()| inner);
        }
        match self.peek() {
            Some(first) if first.is_ascii_digit() || first == '.' => self.number(),
            Some(first) if first.is_alphabetic() => self.name(),
            Some(other) => Err(format!("unexpected {other:?}")),
            None => Err("it ends too early".into()),
        }
    }

    /// An exponent is written with a small `e`, since `2E` is twice the links.
    fn number(&mut self) -> Parsed<V> {
        fn after_digits(text: &str) -> &str {
            text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.')
        }
        let mut rest = after_digits(self.rest);
        let signs = ["e+", "e-", "e"].into_iter();
        let mut exponents = signs.filter_map(|sign| rest.strip_prefix(sign));
        if let Some(exponent) = exponents.find(|own| own.starts_with(|c: char| c.is_ascii_digit()))
        {
            rest = after_digits(exponent);
        }
        let digits = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        match digits.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Expression::Number(number)),
            _ => Err(format!("`{digits}` is no number")),
        }
    }

    /// The longest name wins. Between a function and a variable, a `(` decides for the function.
    fn name(&mut self) -> Parsed<V> {
        let length = |name: &str| self.rest.starts_with(name).then_some(name.len());
        let functions = FUNCTIONS.iter().map(|(name, _)| *name);
        let function = functions
            .chain(["min", "max", "O"])
            .filter_map(length)
            .max();
        let variables = self.variables.iter();
        let variables = variables.filter_map(|own| Some((length(&own.to_string())?, *own)));
        if let Some((length, variable)) = variables.max_by_key(|(length, _)| *length) {
            let rest = &self.rest[length..];
            if Some(length + usize::from(!rest.starts_with('('))) > function {
                self.rest = rest;
                return Ok(Expression::Variable(variable));
            }
        }
        if self.take("O") {
            return self.atom();
        }
        for (name, operator) in [("min", Operator::Min), ("max", Operator::Max)] {
            if self.take(name) {
                let first = self.expect("(").and_then(|()| self.sum())?;
                let second = self.expect(",").and_then(|()| self.sum())?;
                return self.expect(")").map(|()| first.join(operator, second));
            }
        }
        if let Some((_, function)) = FUNCTIONS.iter().find(|(name, _)| self.take(name)) {
            let power = self.take("^").then(|| self.atom()).transpose()?;
            let argument = match self.peek() {
                Some('(') => self.atom()?,
                _ => self.power()?,
            };
            return Ok(match power {
                Some(power) => argument.under(*function).join(Operator::Power, power),
                None => argument.under(*function),
            });
        }
        let mut words = self.rest.split(|c: char| !c.is_alphanumeric() && c != '_');
        let word = words.next().unwrap_or_default();
        let names = Vec::from_iter(self.variables.iter().map(V::to_string)).join(", ");
        Err(format!(
            "`{word}` is unknown; use {names}, log, sqrt, min and max"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn term(text: &str) -> Expression<Variable> {
        text.parse::<Growth>().unwrap().expression
    }

    #[test]
    fn expressions_read_as_people_write_them() {
        for (written, read) in [
            ("b^d log b^d", "b^d*log(b^d)"),
            ("(n^2)!", "(n^2)!"),
            ("Θ(n·b^d)", "n*b^d"),
            ("E lg V + E log2 V0", "E*log(V) + E*log(V0)"),
            ("V log^2 V", "V*log(V)^2"),
            ("V log²V", "V*log(V)^2"),
            ("V*log(V)^2", "V*log(V)^2"),
            ("O(n²bᵈ)", "n^2*b^d"),
            (r"$O(|E| \cdot \log_2 |V|)$", "E*log(V)"),
            ("VlogV / 2 - (1 + d)", "V*log(V)/2 - (1 + d)"),
            ("b^{2d}", "b^(2*d)"),
            ("2E + 1.5e-7*V^-1", "2*E + 1.5e-7*V^(-1)"),
            ("min(k b^d, 3^n^2)", "min(k*b^d, 3^(n^2))"),
        ] {
            assert_eq!(term(written).to_string(), read);
            assert_eq!(term(read).to_string(), read);
        }
    }

    #[test]
    fn operators_bind_as_in_mathematics() {
        let lookup = |variable| match variable {
            Variable::Side => Some(3.0),
            Variable::Nodes => Some(8.0),
            _ => None,
        };
        for (text, value) in [
            ("1 + V*n^2", 73.0),
            ("2^n²", 512.0),
            ("V log V / 2 - 1", 11.0),
            ("(n^2)!", 362_880.0),
        ] {
            assert!(
                (term(text).evaluate(&lookup).unwrap() / value - 1.0).abs() < 1e-6,
                "{text}"
            );
        }
        assert_eq!(term("b^d").evaluate(&lookup), None);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, named) in [
            ("E*W", "`W`"),
            ("(E", "`)`"),
            ("E*", "early"),
            ("E?", "'?'"),
            ("min(E)", "`,`"),
        ] {
            assert!(
                text.parse::<Growth>().unwrap_err().contains(named),
                "{text}"
            );
        }
        assert!("(".repeat(100_000).parse::<Growth>().is_err());
    }
}
