//! The order in which `sort_maps` puts the keys of maps and sets.
//!
//! A key need not have `Ord`, so each is written alone as a *sort key*, and those bytes are compared.

use alloc::vec::Vec;

use super::heads::Kind;
use super::source::Source;
use super::stored::Stored;
use super::text::read_text;
use super::writer::Writer;
use crate::wire::input::Input;
use crate::{Options, Result};

/// Some keys, each written alone.
pub(crate) struct SortKeys {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl SortKeys {
    /// `write` writes the key with each index below `count`. The message is left as it was.
    #[inline]
    pub(crate) fn new(
        count: usize,
        writer: &mut Writer,
        write: &dyn Fn(usize, &mut Writer) -> Result<()>,
    ) -> Result<Self> {
        let mut keys = Self { bytes: Vec::new(), ends: Vec::with_capacity(count) };
        let was_sort_key = core::mem::replace(&mut writer.is_sort_key, true);
        let written = (0..count).try_for_each(|index| {
            let written = writer.aside(&mut keys.bytes, |writer| write(index, writer));
            keys.ends.push(keys.bytes.len());
            written.map(drop).map_err(|error| error.in_item(index))
        });
        writer.is_sort_key = was_sort_key;
        written.map(|()| keys)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start..self.ends[index]]
    }

    /// The indexes of the keys, from the least key to the greatest.
    #[inline]
    pub(crate) fn order(&self) -> Vec<usize> {
        let mut keys = Vec::from_iter((0..self.ends.len()).map(|it| (Rank::of(self.get(it)), it)));
        keys.sort_unstable();
        keys.into_iter().map(|(_, index)| index).collect()
    }
}

/// Integers and strings go in the order that people expect.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank<'a> {
    Int(i128),
    Text(&'a str),
    Other(&'a [u8]),
}

impl<'a> Rank<'a> {
    #[inline]
    fn of(key: &'a [u8]) -> Self {
        Self::of_leaf(key).unwrap_or(Self::Other(key))
    }

    #[inline]
    fn of_leaf(key: &'a [u8]) -> Option<Self> {
        let source = &mut Source::new(Input { data: key, pos: 0 }, &Options::new());
        let column = source.column(1).ok()?;
        match Kind::of(column.head())? {
            Kind::Text => read_text(column.head(), source).ok().map(Self::Text),
            Kind::Int => match Stored::parse(column, source).ok()? {
                Stored::Ints(ints) => ints.get(0).to().map(Self::Int),
                _ => None,
            },
            _ => None,
        }
    }
}
