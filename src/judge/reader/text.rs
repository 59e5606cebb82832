//! Cleans a program's output: no colours, no prompts, one kind of line end, and drawings in ASCII.

pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len() + 1);
    let prompt = text.lines().take(30).find_map(repeated_prompt);
    for line in text.lines().flat_map(|line| line.split('\r')) {
        let line = prompt.map_or(line, |prompt| line.trim_start_matches(prompt));
        let start = plain.len();
        if line.is_ascii() && !line.as_bytes().contains(&0x1b) {
            plain.push_str(line);
        } else {
            plain.extend(without_colours(line).filter_map(ascii));
        }
        plain.drain(start..start + length_of_prompts(&plain[start..]));
        plain.push('\n');
    }
    plain
}

fn without_colours(line: &str) -> impl Iterator<Item = char> {
    line.split("\x1b[").enumerate().flat_map(|(at, part)| {
        let codes = part.trim_start_matches(|c: char| c.is_ascii_digit() || ";?".contains(c));
        let shown = codes.strip_prefix(|c: char| c.is_ascii_alphabetic());
        shown.filter(|_| at > 0).unwrap_or(part).chars()
    })
}

fn ascii(c: char) -> Option<char> {
    Some(match c {
        '│' | '┃' | '║' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '·' | '•' | '□' | '∙' | '・' | '⬜' => '.',
        '✕' | '✖' | '✗' | '✘' | '❌' | '×' | 'Ｘ' => 'X',
        '○' | '◯' | '〇' | '⭕' | 'Ｏ' => 'O',
        '’' => '\'',
        '\u{fe0f}' => return None,
        other => other,
    })
}

/// A prompt in any words, which shows by coming several times before a line.
fn repeated_prompt(line: &str) -> Option<&str> {
    let starts = (2..60).filter_map(|length| line.get(..length));
    let is_prompt = |start: &&str| {
        start.trim_end().ends_with(['$', '%', ':', '?', '>', '»'])
            && line[start.len()..].starts_with(start)
    };
    starts.into_iter().find(is_prompt)
}

/// The length of the prompts, such as `> ` or `Enter a command: `, that pile up before a line.
fn length_of_prompts(line: &str) -> usize {
    let mut rest = line;
    loop {
        let after =
            rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || " ,:?".contains(c));
        let words = &rest[..rest.len() - after.len()];
        let asks = |&end: &usize| {
            let mut parts = words.as_bytes()[..end].windows(7);
            parts.any(|part| part.eq_ignore_ascii_case(b"command"))
        };
        rest = match words.find([':', '?']).filter(asks) {
            _ if after.starts_with('>') => after.trim_start_matches('>'),
            Some(end) => &rest[end + 1..],
            None => return line.len() - rest.len(),
        };
        rest = rest.strip_prefix(' ').unwrap_or(rest);
    }
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn colours_and_carriage_returns_go() {
        assert_eq!(plain("\x1b[1;31mx wins\x1b[0m\r\na\rb"), "x wins\na\nb\n");
    }

    #[test]
    fn a_drawn_board_becomes_ascii() {
        assert_eq!(plain("┌─┐\n│❌│·│⭕"), "+++\n|X|.|O\n");
    }

    #[test]
    fn prompts_before_a_line_go() {
        assert_eq!(plain("> >> node 0"), "node 0\n");
        assert_eq!(plain("Enter a command: node 0"), "node 0\n");
        assert_eq!(plain("links to: 1"), "links to: 1\n");
    }

    #[test]
    fn a_prompt_in_any_words_is_known_by_its_repeats() {
        assert_eq!(plain("hw8$ hw8$ node 0\nhw8$ node 1"), "node 0\nnode 1\n");
    }
}
