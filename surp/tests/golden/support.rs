//! Finds the golden files, and steps through their messages.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use surp::{DecodeOwned, Encode};

/// How many rows a sample's list has: too many for it to have been written item by item.
pub const ROWS: usize = 40;

fn directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/golden")
}

pub fn read(file: &str) -> Vec<u8> {
    fs::read(directory().join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
}

pub fn read_text(file: &str) -> String {
    String::from_utf8(read(file)).unwrap()
}

/// The names, without `extension`, of all the files that have it.
pub fn names(extension: &str) -> Vec<String> {
    let files = fs::read_dir(directory()).unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<_> =
        files.filter_map(|file| Some(file.to_str()?.strip_suffix(extension)?.to_owned())).collect();
    assert!(!names.is_empty(), "no {extension} files");
    names
}

pub fn messages(name: &str) -> Vec<Vec<u8>> {
    let stream = read(&format!("{name}.messages"));
    let (mut rest, mut messages) = (&stream[..], Vec::new());
    while !rest.is_empty() {
        let (message, after) = rest.split_at(surp::message_len(rest).unwrap().unwrap());
        messages.push(message.to_vec());
        rest = after;
    }
    messages
}

#[track_caller]
pub fn assert_lines(name: &str, found: impl IntoIterator<Item = String>) {
    let (expected, found) = (read_text(&format!("{name}.txt")), Vec::from_iter(found));
    for (index, (found, expected)) in found.iter().zip(expected.lines()).enumerate() {
        assert_eq!(found, expected, "{name}.txt, line {}", index + 1);
    }
    assert_eq!(found.len(), expected.lines().count(), "the count of values in {name}");
}

/// The messages of one file, which a test must account for in order and to the last.
pub struct Golden(std::vec::IntoIter<Vec<u8>>);

impl Golden {
    pub fn check(name: &str, test: impl FnOnce(&mut Self)) {
        let mut golden = Self(messages(name).into_iter());
        test(&mut golden);
        assert_eq!(golden.0.len(), 0, "messages of {name} are left unread");
    }

    /// Schema mode: a message for each sample, then a list that cycles through them, since a lone
    /// value and a column are read by different code.
    #[track_caller]
    pub fn decodes<T, const N: usize>(&mut self, samples: [T; N])
    where
        T: Encode + DecodeOwned + PartialEq + Debug,
    {
        for sample in &samples {
            assert_eq!(&surp::decode::<T>(&self.next()).unwrap(), sample);
        }
        let rows: Vec<T> = surp::decode(&self.next()).unwrap();
        assert_eq!(Vec::from_iter(&rows), Vec::from_iter(samples.iter().cycle().take(ROWS)));
    }

    /// Self-describing mode: three messages, written by default, with `dedup` and with
    /// `compact_types`.
    #[track_caller]
    pub fn deserializes<T>(&mut self, expected: T)
    where
        T: serde::Serialize + DeserializeOwned + PartialEq + Debug,
    {
        for header in [0x88, 0x88, 0x89] {
            let message = self.next();
            assert_eq!(message[0], header);
            assert_eq!(surp::from_slice::<T>(&message).unwrap(), expected);
        }
    }

    #[track_caller]
    fn next(&mut self) -> Vec<u8> {
        self.0.next().expect("a golden file never grows: put a new case in a new file")
    }
}
