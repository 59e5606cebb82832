//! The Markdown pages of the manual, split into prose and fenced blocks.

use std::fs;
use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Page {
    /// Below the project's root.
    pub path: PathBuf,
    text: String,
}

/// A line of a page.
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The lines between two fences, or between two fenced blocks.
pub struct Block<'a> {
    /// What follows the opening fence. Prose has none.
    pub language: Option<&'a str>,
    pub lines: Vec<Line<'a>>,
}

impl Page {
    /// The pages in the root and in docs/.
    pub fn all() -> Vec<Self> {
        let mut paths = Vec::new();
        for folder in ["", "docs"] {
            for entry in fs::read_dir(root().join(folder)).unwrap() {
                paths.push(Path::new(folder).join(entry.unwrap().file_name()));
            }
        }
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
        paths.sort();
        paths.into_iter().map(Self::read).collect()
    }

    pub fn read(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let text = fs::read_to_string(root().join(&path)).unwrap();
        Self { path, text }
    }

    /// A page that is not on disk, as if it were in the root.
    pub fn made_up(text: &str) -> Self {
        Self {
            path: "made-up.md".into(),
            text: text.into(),
        }
    }

    pub fn blocks(&self) -> Vec<Block<'_>> {
        let mut blocks = vec![Block {
            language: None,
            lines: Vec::new(),
        }];
        let mut indent = "";
        for (number, text) in (1..).zip(self.text.lines()) {
            let open = blocks.last_mut().unwrap();
            match text
                .split_once("```")
                .filter(|(before, _)| before.trim().is_empty())
            {
                Some((before, language)) => {
                    let language = open.language.is_none().then_some(language.trim());
                    indent = if language.is_some() { before } else { "" };
                    blocks.push(Block {
                        language,
                        lines: Vec::new(),
                    });
                }
                None => open.lines.push(Line {
                    number,
                    text: text.strip_prefix(indent).unwrap_or(text),
                }),
            }
        }
        blocks
    }

    pub fn prose(&self) -> impl Iterator<Item = Line<'_>> {
        let blocks = self.blocks().into_iter();
        blocks
            .filter(|block| block.language.is_none())
            .flat_map(|block| block.lines)
    }
}
