//! Sizes inside names, as in Google Benchmark's `BM_sort/1024` and hyperfine's `./sort 1024`.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use indexmap::IndexMap;

/// A name cut at its numbers. There is a text before each number, and one after the last.
struct Name<'a> {
    texts: Vec<&'a str>,
    numbers: Vec<&'a str>,
}

impl Name<'_> {
    fn of(mut rest: &str) -> Name<'_> {
        let mut texts = Vec::new();
        let mut numbers = Vec::new();
        while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
            let (text, from_number) = rest.split_at(start);
            let end = from_number.find(|c: char| !c.is_ascii_digit() && c != '.');
            let number = from_number[..end.unwrap_or(from_number.len())].trim_end_matches('.');
            texts.push(text);
            numbers.push(number);
            rest = &from_number[number.len()..];
        }
        texts.push(rest);
        Name { texts, numbers }
    }

    fn number(&self, place: usize) -> Option<f64> {
        let number = self.numbers[place].parse::<f64>().ok();
        number.filter(|number| number.is_finite())
    }
}

/// Names that differ only in numbers, by their places in a list.
struct Family {
    members: Vec<usize>,
    /// The places of the numbers that differ.
    varying: Vec<usize>,
}

fn families(names: &[Name]) -> Vec<Family> {
    let mut by_text: IndexMap<&[&str], Vec<usize>> = IndexMap::new();
    for (at, name) in names.iter().enumerate() {
        by_text.entry(&name.texts).or_default().push(at);
    }
    let family = |members: Vec<usize>| {
        let first = &names[members[0]].numbers;
        let varies = |&place: &usize| {
            members
                .iter()
                .any(|&at| names[at].numbers[place] != first[place])
        };
        let varying = (0..first.len()).filter(varies).collect();
        Family { members, varying }
    };
    by_text.into_values().map(family).collect()
}

/// Whether the row is one of Google Benchmark's statistics of the rows above it, which are `cells`.
fn is_statistic(cell: &str, cells: &BTreeSet<String>) -> bool {
    match cell.rsplit_once('_') {
        Some((_, "stddev" | "cv")) => true,
        Some((stem, "mean" | "median")) => cells.contains(stem),
        _ => false,
    }
}

/// For each of the `cells` that differs from others in a number, that number. Of several, it is the
/// first that stands alone after a `/`, as Google Benchmark writes a size.
pub fn sizes(cells: &BTreeSet<String>) -> Result<HashMap<String, f64>> {
    let cells = Vec::from_iter(cells.iter().filter(|cell| !is_statistic(cell, cells)));
    let names: Vec<Name> = cells.iter().map(|cell| Name::of(cell)).collect();
    let mut sizes = HashMap::new();
    for Family { members, varying } in families(&names) {
        let is_bare = |place: &&usize| names[members[0]].texts[**place].ends_with('/');
        let place = match (&varying[..], varying.iter().find(is_bare)) {
            ([], _) => continue,
            (&[place], _) | (_, Some(&place)) => place,
            _ => bail!(
                "names like {:?} differ in more than one number; give the size a column of its own",
                cells[members[0]]
            ),
        };
        let size = |&at: &usize| Some((cells[at].clone(), names[at].number(place)?));
        sizes.extend(members.iter().filter_map(size));
    }
    Ok(sizes)
}

/// The `cells` with `{variable}` in place of a number that is the size throughout its family.
/// `is_size` tells whether a number is the size that belongs to the cell at some place.
pub fn templates(
    cells: &[&str],
    variable: &str,
    is_size: impl Fn(usize, f64) -> bool,
) -> Vec<String> {
    let mut names: Vec<Name> = cells.iter().map(|cell| Name::of(cell)).collect();
    let placeholder = format!("{{{variable}}}");
    for Family { members, varying } in families(&names) {
        for place in varying {
            let holds_size = |&at: &usize| names[at].number(place).is_some_and(|x| is_size(at, x));
            if members.iter().all(holds_size) {
                for &at in &members {
                    names[at].numbers[place] = &placeholder;
                }
            }
        }
    }
    let joined = |name: &Name| {
        let pairs = name.texts.iter().zip(name.numbers.iter().chain(&[""]));
        pairs.flat_map(|(text, number)| [*text, *number]).collect()
    };
    names.iter().map(joined).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_is_the_one_number_that_differs() {
        let found = sizes(
            &["crc32/8", "crc32/64", "crc32_BigO"]
                .map(String::from)
                .into(),
        )
        .unwrap();
        assert_eq!((found.len(), found["crc32/64"]), (2, 64.0));
        assert!(sizes(&["a 8 1", "a 64 2"].map(String::from).into()).is_err());
    }

    #[test]
    fn a_number_that_equals_the_size_by_chance_stays() {
        let cells = [
            "./hw8 -j2 8.txt",
            "./hw8 -j2 2.txt",
            "./hw8 -j4 0.5.txt",
            "v2",
        ];
        assert_eq!(
            templates(&cells, "n", |at, number| number == [8.0, 2.0, 0.5, 2.0][at]),
            [
                "./hw8 -j2 {n}.txt",
                "./hw8 -j2 {n}.txt",
                "./hw8 -j4 {n}.txt",
                "v2"
            ]
        );
    }
}
