//! One of several equal parts of a list of cases, so that machines can share the list.

use std::str::FromStr;

/// Part K of N. Each part gets every N-th case, so the parts differ by at most one case, and depend on
/// nothing but the order of the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

impl Shard {
    /// K and N, with K from 1.
    pub fn numbers(self) -> (usize, usize) {
        (self.index + 1, self.count)
    }

    pub fn select<T>(self, cases: Vec<T>) -> Vec<T> {
        let numbered = cases.into_iter().enumerate();
        numbered
            .filter(|&(position, _)| position % self.count == self.index)
            .map(|(_, case)| case)
            .collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |part: &str| part.trim().parse::<usize>().ok();
        match text
            .split_once('/')
            .and_then(|(k, n)| number(k).zip(number(n)))
        {
            Some((k, count)) if (1..=count).contains(&k) => Ok(Self {
                index: k - 1,
                count,
            }),
            _ => Err("a shard is K/N with K from 1 to N, such as 2/3"),
        }
    }
}
