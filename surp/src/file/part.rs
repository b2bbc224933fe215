//! Hands out a block's records one by one, each with its own outcome.

use core::panic::AssertUnwindSafe;
use std::vec::{self, Vec};

use serde_core::Deserialize;

use super::block::Block;
use super::decoder::Decoder;
use super::each::{self, Each};
use super::position::Position;
use crate::{Decode, Error, ErrorKind, Mode, Result};

/// Each part looks for its start anew, so a long block gets few of them.
const PARTS_PER_BLOCK: usize = 64;
const LEAST_PART: usize = 4096;

/// Some records of one block, decoded and not yet handed out.
pub(super) struct Part<T> {
    whole: vec::IntoIter<T>,
    /// An error that waits here is only ever moved out.
    apart: AssertUnwindSafe<vec::IntoIter<Result<T>>>,
    /// How many of the block's records follow these.
    later: usize,
}

/// Decodes the next part of a block, of whose records so many are left.
pub(super) type ReadPart<T> = fn(Block<'_>, usize) -> Part<T>;

impl<T> Part<T> {
    pub(super) fn empty() -> Self {
        Self::apart(Vec::new(), 0)
    }

    fn apart(records: Vec<Result<T>>, later: usize) -> Self {
        Self { whole: Vec::new().into_iter(), apart: AssertUnwindSafe(records.into_iter()), later }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<Result<T>> {
        self.whole.next().map(Ok).or_else(|| self.apart.next())
    }

    pub(super) fn len(&self) -> usize {
        self.whole.len() + self.apart.len()
    }

    /// Decodes more of the decoder's last block, and says whether any was left.
    pub(super) fn go_on(&mut self, decoder: &Decoder, read: ReadPart<T>) -> bool {
        // Freed first, so that the allocator can hand the same memory out again.
        let left = core::mem::replace(self, Self::empty()).later;
        let block = decoder.last_block().filter(|_| left > 0);
        block.map(|block| *self = read(block, left)).is_some()
    }

    /// The position of the next record, given the one after the block.
    pub(super) fn position(&self, after_block: Position) -> Position {
        after_block.back((self.len() + self.later) as u64)
    }
}

impl<'a> Block<'a> {
    /// Like [`deserialize`](Self::deserialize), with an outcome for each record, as
    /// [`Records`](super::Records) gives them.
    ///
    /// ```
    /// # use surp::file::{Config, Reader, Writer};
    /// let mut writer = Writer::new(Vec::new(), Config::new())?;
    /// writer.write(&7)?;
    /// writer.write("fits")?;
    /// let file = writer.finish()?;
    ///
    /// let mut reader = Reader::new(&file[..], Config::new());
    /// let words = reader.next_block()?.unwrap().deserialize_each::<&str>();
    /// assert!(words.map(Result::ok).eq([None, Some("fits")]));
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn deserialize_each<T: Deserialize<'a>>(self) -> impl Iterator<Item = Result<T>> {
        self.each(Self::deserialize_part)
    }

    /// Like [`decode`](Self::decode), with an outcome for each record, as
    /// [`Records`](super::Records) gives them.
    pub fn decode_each<T: Decode<'a>>(self) -> impl Iterator<Item = Result<T>> {
        self.each(Self::decode_part)
    }

    fn each<T>(self, read: fn(Self, usize) -> Part<T>) -> impl Iterator<Item = Result<T>> {
        let mut part = read(self, self.count());
        core::iter::from_fn(move || {
            if part.len() == 0 && part.later > 0 {
                let left = core::mem::replace(&mut part, Part::empty()).later;
                part = read(self, left);
            }
            part.next()
        })
    }

    pub(super) fn deserialize_part<T: Deserialize<'a>>(self, left: usize) -> Part<T> {
        self.part(self.require(Mode::SelfDescribing), left, Self::deserialize, each::deserialize)
    }

    pub(super) fn decode_part<T: Decode<'a>>(self, left: usize) -> Part<T> {
        self.part(self.require_ids::<T>(), left, Self::decode, each::decode)
    }

    fn part<T>(
        self,
        checked: Result<()>,
        left: usize,
        whole: fn(&Self) -> Result<Vec<T>>,
        each: Each<'a, T>,
    ) -> Part<T> {
        let (count, first) = (self.count(), self.count() - left);
        let part = checked.and_then(|()| {
            match (first == 0).then(|| whole(&self)) {
                Some(Ok(all)) => return Ok(Part { whole: all.into_iter(), ..Part::empty() }),
                Some(Err(error)) if count <= 1 || self.is_final(&error) => return Err(error),
                _ => {}
            }
            let rows = first..first + left.min(LEAST_PART.max(count / PARTS_PER_BLOCK));
            let records = each(&self.options, self.message, count, rows);
            let records = records.map_err(|error| self.locate(error))?.into_iter();
            let later = left - records.len();
            Ok(Part::apart(records.map(|it| it.map_err(|it| self.locate(it))).collect(), later))
        });
        part.unwrap_or_else(|error| Part::apart(std::vec![Err(error)], 0))
    }

    /// A limit that the user has set is for the whole block.
    #[inline]
    fn is_final(&self, error: &Error) -> bool {
        match error.kind() {
            ErrorKind::MemoryLimit => self.options.counts_overhead,
            kind => kind == ErrorKind::Malformed,
        }
    }
}
