//! Every relative link of the manual leads to a file, and to a heading if it names one.

use regex::Regex;

use crate::page::{Page, root};

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    page.prose()
        .filter(|line| line.text.starts_with('#'))
        .map(|line| anchor(line.text))
        .collect()
}

fn resolves(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    if file.is_empty() {
        return anchors(page).iter().any(|known| known == anchor);
    }
    let path = page.path.parent().unwrap().join(file);
    root().join(&path).exists()
        && (anchor.is_empty() || resolves(&Page::read(path), &format!("#{anchor}")))
}

fn broken_links(page: &Page) -> Vec<String> {
    let link = Regex::new(r#"`[^`]*`|(?:\]\(|src="|href=")([^\s")]+)"#).unwrap();
    let mut broken = Vec::new();
    for line in page.prose() {
        for target in link
            .captures_iter(line.text)
            .filter_map(|found| found.get(1))
        {
            let target = target.as_str();
            if !target.contains("://") && !resolves(page, target) {
                broken.push(format!("{}:{}: {target}", page.path.display(), line.number));
            }
        }
    }
    broken
}

#[test]
fn every_relative_link_resolves() {
    let broken: Vec<String> = Page::all().iter().flat_map(broken_links).collect();
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_and_a_missing_heading_are_caught() {
    let page = Page::made_up(
        "# A `title`, at last\n[a](#a-title-at-last) [b](Cargo.toml) `[c](code)` [d](https://example.org)\n\
         ![e](docs/none.svg) [f](docs/dice.md#none)",
    );
    assert_eq!(
        broken_links(&page),
        [
            "made-up.md:3: docs/none.svg",
            "made-up.md:3: docs/dice.md#none"
        ]
    );
}
