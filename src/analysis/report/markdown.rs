//! Generated regions in a Markdown file that a person writes:
//!
//! ```text
//! <!-- noughts: comparison command=place n=3 -->
//! (replaced by that table)
//! <!-- noughts: end -->
//! ```

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Report;
use super::answers::{answer, answers};
use super::migrate::migrated;
use super::request::{Item, Request, Topic};
use super::view::View;
use crate::output::page::{Block, Section, url};
use crate::output::plot::Plot;
use crate::output::table::{Format, markdown_safe};
use crate::system::files::read_file_within;

const LARGEST_FILE: usize = 4 << 20;
const MOST_REGIONS: usize = 200;
const END: &str = "end";

/// A Markdown file with its regions rewritten.
#[derive(Default)]
pub struct Document {
    path: PathBuf,
    /// Where the plots belong.
    folder: PathBuf,
    pub text: String,
    /// The name in that folder of each plot that a region shows, and what it should hold.
    pub plots: Vec<(String, String)>,
    /// Where the file, or one of those plots, differs from that.
    pub stale: Vec<String>,
    /// The regions that nothing generates any more.
    pub kept: Vec<String>,
}

impl Document {
    /// Reads `path` and renders its regions. Their plots belong below `folder`.
    pub fn render(path: &Path, report: &Report, folder: &Path) -> Result<Document> {
        let old = read(path)?;
        let mut document = Document {
            path: path.into(),
            folder: folder.into(),
            ..Document::default()
        };
        let mut lines = (1..).zip(old.split_inclusive('\n'));
        let mut regions = 0;
        let mut is_in_code = false;
        while let Some((number, line)) = lines.next() {
            is_in_code ^= line.trim_start().starts_with("```");
            let Some(request) = marker(line).filter(|_| !is_in_code) else {
                document.text += line;
                continue;
            };
            let place = format!("{}:{number}", path.display());
            regions += 1;
            ensure!(
                regions <= MOST_REGIONS,
                "{place}: a file may have {MOST_REGIONS} regions"
            );
            ensure!(
                request != END,
                "{place}: this ends a region that never began"
            );
            let mut region = line.to_owned();
            let end = loop {
                match lines.next().map(|(_, line)| (line, marker(line))) {
                    Some((line, Some(END))) => break line,
                    Some((line, None)) => region += line,
                    _ => bail!("{place}: this region needs `<!-- noughts: {END} -->` after it"),
                }
            };
            if let Some(successor) = migrated(request) {
                let body = document
                    .body(&successor, report)
                    .with_context(|| place.clone())?;
                // The file keeps its own kind of line end.
                let line_end = if line.ends_with("\r\n") { "\r\n" } else { "\n" };
                let fresh = with_request(line, request, &successor) + &body.replace('\n', line_end);
                if fresh != region {
                    document
                        .stale
                        .push(format!("{place}: the region `{request}` is out of date"));
                }
                region = fresh;
            } else {
                document.kept.push(format!(
                    "{place}: `{request}` is no longer generated, so the region keeps its text; \
                     delete its two markers"
                ));
            }
            document.text.extend([&region, end]);
            ensure!(
                document.text.len() <= LARGEST_FILE,
                "{place}: the file would outgrow 4 MiB"
            );
        }
        ensure!(
            regions > 0,
            "{} has no region; mark one with the lines `<!-- noughts: comparison -->` and \
             `<!-- noughts: {END} -->`",
            path.display()
        );
        Ok(document)
    }

    fn body(&mut self, request: &str, report: &Report) -> Result<String> {
        let Request { item, selection } = request.parse()?;
        let text = match item {
            Item::Table(name) => {
                let table = report.table(name, selection)?;
                (!table.rows.is_empty()).then(|| table.render(Format::Markdown))
            }
            Item::Machine => paragraph(&report.view(selection)?.machines()),
            Item::Answer(topic) => found(topic, &report.view(selection)?).and_then(opening),
            Item::Plot(topic) => {
                let answer = found(topic, &report.view(selection)?);
                let plot = answer.as_ref().and_then(Section::plot);
                plot.map(|plot| self.image(plot, request)).transpose()?
            }
        };
        let text = text.with_context(|| format!("the CSV files hold nothing for `{request}`"))?;
        Ok(format!("\n{text}\n"))
    }

    /// The plot gets a file of this document's own, since the page or another region may draw it
    /// from other cases.
    fn image(&mut self, plot: &Plot, request: &str) -> Result<String> {
        let document = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let item = request.split(' ').next().unwrap_or_default();
        let name = format!("figures/{document}-{}-{item}.svg", self.plots.len() + 1);
        let file = self.folder.join(&name);
        let svg = plot.svg();
        if !read(&file).is_ok_and(|old| old.lines().eq(svg.lines())) {
            self.stale
                .push(format!("{}: the plot is out of date", file.display()));
        }
        self.plots.push((name, svg));
        let title = markdown_safe(&plot.title);
        Ok(format!("![{title}]({})\n", link(&self.path, &file)?))
    }
}

fn found(topic: Option<Topic>, view: &View) -> Option<Section> {
    match topic {
        Some(topic) => answer(topic, view),
        None => answers(view).into_iter().next().map(|(_, answer)| answer),
    }
}

/// The heading, and the sentences that follow it.
fn opening(answer: Section) -> Option<String> {
    let sentences = answer.blocks.into_iter().map_while(|block| match block {
        Block::Text(sentence) => Some(sentence),
        _ => None,
    });
    paragraph(&Vec::from_iter(
        [answer.heading + "."].into_iter().chain(sentences),
    ))
}

fn paragraph(sentences: &[String]) -> Option<String> {
    (!sentences.is_empty()).then(|| markdown_safe(&sentences.join(" ")) + "\n")
}

/// The marker `line`, which keeps its own spacing unless its request changes.
fn with_request(line: &str, old: &str, new: &str) -> String {
    match old.split_whitespace().eq(new.split(' ')) {
        true => line.to_owned(),
        false => line.replacen(old, new, 1),
    }
}

fn read(path: &Path) -> Result<String> {
    let shown = path.display();
    let bytes = read_file_within(path, LARGEST_FILE as u64)?
        .with_context(|| format!("{shown} is larger than 4 MiB"))?;
    std::io::read_to_string(&*bytes).with_context(|| format!("cannot read {shown}"))
}

/// What a line of the form `<!-- noughts: … -->` asks for.
fn marker(line: &str) -> Option<&str> {
    let comment = line
        .trim_start_matches('\u{feff}')
        .trim()
        .strip_prefix("<!--")?;
    Some(
        comment
            .strip_suffix("-->")?
            .trim()
            .strip_prefix("noughts:")?
            .trim(),
    )
}

/// The relative URL of `file` from the document at `from`.
fn link(from: &Path, file: &Path) -> Result<String> {
    let (from, file) = (resolved(from)?, resolved(file)?);
    let shared = from.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let up = std::iter::repeat_n("..".to_owned(), from.len().saturating_sub(shared + 1));
    let names = Vec::from_iter(up.chain(file[shared..].iter().cloned()));
    Ok(url(&names.join("/")))
}

/// The names on the way from the root to `path`.
fn resolved(path: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_lead_from_the_document_to_the_plot() {
        let link = |from, file| link(Path::new(from), Path::new(file)).unwrap();
        assert_eq!(link("REPORT.md", "./data/plots/a.svg"), "data/plots/a.svg");
        assert_eq!(
            link("docs/a/../R.md", "my runs/a.svg"),
            "../my%20runs/a.svg"
        );
    }
}
