//! Text on its way out, written without a check of its room for every piece.

/// The four digits of each number below 10,000, as values and not yet as characters.
static DIGITS: [[u8; 4]; 10_000] = {
    let mut digits = [[0; 4]; 10_000];
    let mut n = 0;
    while n < digits.len() {
        digits[n] = [
            (n / 1000) as u8,
            (n / 100 % 10) as u8,
            (n / 10 % 10) as u8,
            (n % 10) as u8,
        ];
        n += 1;
    }
    digits
};

#[derive(Clone, Default)]
pub(super) struct Page {
    /// The text, and room behind it.
    bytes: Vec<u8>,
    len: usize,
}

/// Writes to the end of a page. It must not be given more than it was made for.
pub(super) struct Pen<'a> {
    bytes: &'a mut [u8],
    len: usize,
}

impl Page {
    pub fn with_room(room: usize) -> Self {
        Self {
            bytes: vec![0; room],
            len: 0,
        }
    }

    #[cold]
    fn grow(&mut self, room: usize) {
        self.bytes.reserve_exact(room - self.bytes.len());
        self.bytes.resize(room, 0);
    }

    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends what `write` does, which is at most `room` bytes.
    #[inline(always)]
    pub fn append(&mut self, room: usize, write: impl FnOnce(&mut Pen)) {
        // A number is copied as eight digits, however few it has.
        let needed = self.len + room + 8;
        if self.bytes.len() < needed {
            self.grow(needed.max(2 * self.len));
        }
        let mut pen = Pen {
            bytes: &mut self.bytes,
            len: self.len,
        };
        write(&mut pen);
        self.len = pen.len;
    }
}

impl Pen<'_> {
    /// Gives back the copy, to be changed.
    #[inline(always)]
    pub fn text(&mut self, text: &[u8]) -> &mut [u8] {
        let copy = &mut self.bytes[self.len..][..text.len()];
        copy.copy_from_slice(text);
        self.len += text.len();
        copy
    }

    /// A space and a number. Up to eight digits are handled as one word, so that nothing branches
    /// on how many there are.
    #[inline(always)]
    pub fn spaced(&mut self, number: u64) {
        let Some(&high) = DIGITS.get((number / 10_000).min(10_000) as usize) else {
            self.text(format!(" {number}").as_bytes());
            return;
        };
        let [high, low] = [high, DIGITS[(number % 10_000) as usize]].map(u32::from_le_bytes);
        let digits = u64::from(high) | u64::from(low) << 32;
        let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
        let characters = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
        let place = &mut self.bytes[self.len..self.len + 9];
        place[0] = b' ';
        place[1..].copy_from_slice(&characters.to_le_bytes());
        self.len += 9 - zeros;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_written_in_decimal() {
        let around_powers = (1..20).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power)]);
        let every_half = (0..10_000).flat_map(|half| [half, half * 10_001]);
        for number in around_powers.chain(every_half) {
            let (mut page, wanted) = (Page::default(), format!(" {number}"));
            page.append(wanted.len(), |pen| pen.spaced(number));
            assert_eq!(page.text(), wanted.as_bytes());
        }
    }
}
