//! What tells whether a file or a text has changed.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// The CRC-32 of some bytes. It guards against accidents, not against forgery.
///
/// In JSON it is a number. As text it is like `crc32:00c0ffee`, which no spreadsheet takes for one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Checksum(pub u32);

impl Checksum {
    const PREFIX: &str = "crc32:";

    /// Of `parts`, one after the other.
    pub fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut checksum = Self::default();
        for part in parts {
            checksum.add(part.as_ref());
        }
        checksum
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut checksum = Self::default();
        io::copy(&mut File::open(path)?, &mut checksum)?;
        Ok(checksum)
    }

    /// Tells apart two builds of `noughts` that have one version number.
    pub fn of_this_program() -> Option<Self> {
        static OWN: LazyLock<Option<Checksum>> =
            LazyLock::new(|| Checksum::of_file(&std::env::current_exe().ok()?).ok());
        *OWN
    }

    pub fn add(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(bytes);
        self.0 = hasher.finalize();
    }

    /// Whether both are known, and are not the same.
    pub fn differ(one: Option<Self>, other: Option<Self>) -> bool {
        one.zip(other).is_some_and(|(one, other)| one != other)
    }
}

impl Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:08x}", Self::PREFIX, self.0)
    }
}

impl FromStr for Checksum {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let text = text.to_lowercase();
        let digits = text.strip_prefix(Self::PREFIX).ok_or(())?;
        u32::from_str_radix(digits, 16).map(Self).map_err(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Users' files hold these values. This one is the standard check value of CRC-32.
    #[test]
    fn the_stored_forms_stay_the_same() {
        let checksum = Checksum::of(["1234", "", "56789"]);
        assert_eq!(checksum.to_string(), "crc32:cbf43926");
        assert_eq!("CRC32:CBF43926".parse(), Ok(checksum));
        assert_eq!(serde_json::to_string(&checksum).unwrap(), "3421780262");
    }
}
