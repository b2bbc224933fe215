//! Iterates over a file's records.

use core::fmt;
use core::iter::FusedIterator;
use std::io::Read;
use std::vec::Vec;

use serde_core::de::DeserializeOwned;

use super::reader::Reader;
use crate::file::damage::Damage;
use crate::file::part::{Part, ReadPart};
use crate::file::position::Position;
use crate::{DecodeOwned, Result};

/// An iterator over owned records, made by [`Reader::deserialize`] or [`Reader::decode`].
///
/// A record that does not fit `T` gives an error in its place, and the next record follows. An
/// error stands for the rest of its block if that is malformed or past a limit, or if `T` is of the
/// other mode or has moved ids. Reading also goes on after the passing errors of
/// [`next_block`](Reader::next_block). Any other error is the last item.
#[must_use = "iterators are lazy"]
pub struct Records<R, T> {
    reader: Reader<R>,
    read: ReadPart<T>,
    part: Part<T>,
}

impl<R: Read> Reader<R> {
    /// Iterates over the records of a self-describing file.
    ///
    /// ```
    /// # use surp::file::{Config, Reader, Writer};
    /// # let mut writer = Writer::new(Vec::new(), Config::new())?;
    /// # let file = writer.write(&("ada", 1815)).and_then(|()| writer.finish())?;
    /// for login in Reader::new(&file[..], Config::new()).deserialize::<(String, u16)>() {
    ///     assert_eq!(login?.1, 1815);
    /// }
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn deserialize<T: DeserializeOwned>(self) -> Records<R, T> {
        Records::new(self, |block, left| block.deserialize_part(left))
    }

    /// Iterates over the records of a schema-mode file.
    ///
    /// ```
    /// # use surp::file::{Config, Reader, SchemaWriter};
    /// # let mut writer = SchemaWriter::new(Vec::new(), Config::new())?;
    /// # let file = writer.write_slice(&[1u8, 2]).and_then(|()| writer.finish())?;
    /// let total = Reader::new(&file[..], Config::new()).decode::<u64>().sum::<surp::Result<u64>>()?;
    /// assert_eq!(total, 3);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn decode<T: DecodeOwned>(self) -> Records<R, T> {
        Records::new(self, |block, left| block.decode_part(left))
    }

    /// Replaces `records` with those of the next block of a schema-mode file, and says whether
    /// there was one. Their memory is used again, as by [`decode_into`](crate::decode_into).
    ///
    /// ```
    /// # use surp::file::{Config, Reader, SchemaWriter};
    /// # let mut writer = SchemaWriter::new(Vec::new(), Config::new())?;
    /// # let file = writer.write_slice(&["one", "three"]).and_then(|()| writer.finish())?;
    /// let mut reader = Reader::new(&file[..], Config::new());
    /// let (mut words, mut letters) = (Vec::<String>::new(), 0);
    /// while reader.decode_next_into(&mut words)? {
    ///     letters += words.iter().map(String::len).sum::<usize>();
    /// }
    /// assert_eq!(letters, 8);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn decode_next_into<T: DecodeOwned>(&mut self, records: &mut Vec<T>) -> Result<bool> {
        self.wait_for_block()?;
        let first = self.decoder.first_record;
        let Some(block) = self.decoder.take_block() else {
            records.clear();
            return Ok(false);
        };
        block.decode_into(records)?;
        records.drain(..first.saturating_sub(block.record_range().start) as usize);
        Ok(true)
    }
}

impl<R, T> Records<R, T> {
    fn new(reader: Reader<R>, read: ReadPart<T>) -> Self {
        Self { reader, read, part: Part::empty() }
    }

    /// The place after the last item, to [`resume`](Reader::resume) from.
    pub fn position(&self) -> Position {
        self.part.position(self.reader.position())
    }

    /// As [`Reader::damage`].
    pub fn damage(&self) -> &[Damage] {
        self.reader.damage()
    }
}

impl<R: Read, T> Records<R, T> {
    /// Decodes more records, and says whether the file had any.
    fn refill(&mut self) -> Result<bool> {
        if !self.part.go_on(&self.reader.decoder, self.read) {
            self.reader.wait_for_block()?;
            let first = self.reader.decoder.first_record;
            let Some(block) = self.reader.decoder.take_block() else { return Ok(false) };
            let passed = first.saturating_sub(block.record_range().start) as usize;
            self.part = (self.read)(block, block.count() - passed);
        }
        Ok(true)
    }
}

impl<R: Read, T> Iterator for Records<R, T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        loop {
            if let Some(record) = self.part.next() {
                return Some(record);
            }
            match self.refill() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.part.len(), None)
    }
}

impl<R: Read, T> FusedIterator for Records<R, T> {}

impl<R, T> fmt::Debug for Records<R, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("reader", &self.reader).finish_non_exhaustive()
    }
}
