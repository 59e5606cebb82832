//! What is worth how many points, and how a submission is built.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use strum::VariantArray;

use crate::judge::cases::Topic;
use crate::system::files::Pattern;
use crate::system::process::Program;

/// The gradebook's first columns.
pub const COLUMNS: [&str; 4] = ["submission", "status", "score", "max_score"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Course {
    #[default]
    Hw8,
    Sheet10,
}

impl Course {
    /// The built-in rubric.
    pub fn toml(self) -> &'static str {
        match self {
            Self::Hw8 => include_str!("../../../data/grading/hw8.toml"),
            Self::Sheet10 => include_str!("../../../data/grading/sheet10.toml"),
        }
    }
}

/// It is serialised for the key of a stored grade, without what leaves the judging as it is.
#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rubric {
    course: Option<Course>,
    pub seed: u64,
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
    #[serde(deserialize_with = "duration")]
    pub build_timeout: Duration,
    pub build: Option<String>,
    pub run: Option<String>,
    hide: Vec<String>,
    pub growth: bool,
    #[serde(rename = "item", serialize_with = "automatic")]
    pub items: Vec<Item>,
    #[serde(rename = "override", skip_serializing)]
    pub overrides: Vec<Override>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub name: String,
    #[serde(skip_serializing)]
    pub points: f64,
    /// Where its cases come from, unless some are given.
    #[serde(default, deserialize_with = "topic", serialize_with = "topic_name")]
    pub topic: Option<Topic>,
    cases: Option<usize>,
    /// Extra credit counts in `score`, but not in `max_score`.
    #[serde(default)]
    pub extra: bool,
    /// A person gives its points, in grades.csv or with `--marks`. Such items are moved to the end.
    #[serde(default)]
    pub by_hand: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
    pub submission: String,
    pub item: String,
    pub points: f64,
    pub reason: String,
}

impl Default for Rubric {
    fn default() -> Self {
        Self {
            course: None,
            seed: 1,
            timeout: Duration::from_secs(10),
            build_timeout: Duration::from_secs(120),
            build: None,
            run: None,
            hide: Vec::new(),
            growth: true,
            items: Vec::new(),
            overrides: Vec::new(),
        }
    }
}

fn automatic<S: Serializer>(items: &[Item], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(items.iter().filter(|item| !item.by_hand))
}

fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    let time = humantime::parse_duration(&String::deserialize(from)?).ok();
    (time.filter(|time| !time.is_zero())).ok_or_else(|| {
        de::Error::custom("write a time above zero, as in \"500ms\", \"10s\" or \"2m\"")
    })
}

/// Rubrics of versions 0.2 and 0.3 have topics such as `merge-only` and `merge-hard`.
fn with_current_topics(text: &str) -> String {
    text.replace("-only", "").replace("-hard", "")
}

fn topic<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Topic>, D::Error> {
    let name = String::deserialize(from)?;
    with_current_topics(&name).parse().map(Some).map_err(|_| {
        let names = Vec::from_iter(Topic::VARIANTS.iter().map(|topic| topic.name()));
        de::Error::custom(format!(
            "there is no topic `{name}`, only {}",
            names.join(", ")
        ))
    })
}

fn topic_name<S: Serializer>(topic: &Option<Topic>, to: S) -> Result<S::Ok, S::Error> {
    topic.map(Topic::name).serialize(to)
}

/// How an item is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Cases,
    Memory,
    Growth,
    ByHand,
}

impl Item {
    pub fn kind(&self) -> ItemKind {
        match &*self.name {
            _ if self.by_hand => ItemKind::ByHand,
            "memory" => ItemKind::Memory,
            "growth" => ItemKind::Growth,
            _ => ItemKind::Cases,
        }
    }

    pub fn has_cases(&self) -> bool {
        self.kind() == ItemKind::Cases
    }

    /// The path and the text of each generated case. `evaluate` has an item of its own, so it is taken
    /// out of the scripts for other features.
    pub fn inputs(&self, seed: u64) -> Vec<(PathBuf, String)> {
        let Some(topic) = self.topic else {
            return Vec::new();
        };
        let input = |index| match (topic, topic.input(seed, index)) {
            (Topic::Merge | Topic::Tokens, (path, text)) => (path, text.replace("evaluate\n", "")),
            (_, whole) => whole,
        };
        (0..self.cases.unwrap_or(topic.corners()))
            .map(input)
            .collect()
    }
}

impl Rubric {
    /// A rubric without automatic items has the built-in ones, so a file may hold only overrides and items
    /// that are marked by hand.
    pub fn parse(toml: &str, course: Option<Course>) -> anyhow::Result<Self> {
        let mut rubric: Self = toml::from_str(toml)?;
        if let (Some(own), Some(asked)) = (rubric.course, course) {
            ensure!(own == asked, "it is for another course than --course names");
        }
        rubric.course = Some(rubric.course.or(course).unwrap_or_default());
        if rubric.automatic_items().next().is_none() {
            rubric
                .items
                .extend(toml::from_str::<Self>(rubric.course().toml())?.items);
        }
        rubric.items.sort_by_key(|item| item.by_hand);
        rubric.validate().map(|()| rubric)
    }

    fn validate(&self) -> anyhow::Result<()> {
        let mut names = HashSet::from(COLUMNS);
        for item in &self.items {
            let name = &item.name;
            ensure!(
                !name.is_empty() && names.insert(name),
                "the gradebook has a column `{name}` already"
            );
            ensure!(
                (0.0..=1e6).contains(&item.points),
                "`{name}` must be worth from 0 to 1,000,000 points"
            );
            ensure!(
                item.cases.is_none_or(|cases| (1..=1000).contains(&cases)),
                "`{name}` must have from 1 to 1,000 cases"
            );
            ensure!(
                item.has_cases() || item.topic.is_none(),
                "`{name}` takes no topic"
            );
            let is_foreign =
                |topic: Topic| topic.is_sheet10() != (self.course() == Course::Sheet10);
            ensure!(
                !item.topic.is_some_and(is_foreign),
                "the topic of `{name}` belongs to the other course"
            );
        }
        let mut overridden = HashSet::new();
        for set in &self.overrides {
            let Override {
                submission, item, ..
            } = set;
            let Some(Item { points: most, .. }) = self.items.iter().find(|own| own.name == *item)
            else {
                bail!("the override for `{submission}` names `{item}`, which is not an item");
            };
            ensure!(
                (0.0..=*most).contains(&set.points),
                "the override of `{item}` for `{submission}` must give from 0 to {most} points"
            );
            ensure!(
                !set.reason.trim().is_empty(),
                "the override of `{item}` for `{submission}` needs a reason"
            );
            ensure!(
                overridden.insert((submission, item)),
                "`{item}` is overridden twice for `{submission}`"
            );
        }
        if let Some(Err(error)) = self.run.as_deref().map(Program::parse_command) {
            bail!("`run`: {error}");
        }
        self.hidden().map(drop)
    }

    pub fn course(&self) -> Course {
        self.course.unwrap_or_default()
    }

    pub fn automatic_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| !item.by_hand)
    }

    pub fn hidden(&self) -> anyhow::Result<Vec<Pattern>> {
        let forms = |pattern: &String| [pattern.parse(), with_current_topics(pattern).parse()];
        let patterns: Result<_, _> = self.hide.iter().flat_map(forms).collect();
        patterns.context("`hide` has a bad pattern")
    }

    pub fn max_score(&self) -> f64 {
        self.items
            .iter()
            .filter(|item| !item.extra)
            .map(|item| item.points)
            .sum()
    }
}
