//! Iterates over a file's records.

use core::fmt;
use core::iter::FusedIterator;
use std::io::Read;
use std::vec::{self, Vec};

use serde::de::DeserializeOwned;

use super::reader::Reader;
use crate::file::block::Block;
use crate::file::damage::Damage;
use crate::{DecodeOwned, Result};

/// An iterator over owned records, made by [`Reader::deserialize`] or [`Reader::decode`].
///
/// Records are decoded a block at a time. If one does not fit `T`, its error stands for its whole
/// block, and the next block follows. So it does after a source's `WouldBlock` or `TimedOut`.
/// Any other error is the last item.
#[must_use = "iterators are lazy"]
pub struct Records<R, T> {
    reader: Reader<R>,
    read_block: fn(Block<'_>) -> Result<Vec<T>>,
    ready: vec::IntoIter<T>,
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
        Records::new(self, |block| block.deserialize())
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
        Records::new(self, |block| block.decode())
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
        let Some(block) = self.next_block()? else {
            records.clear();
            return Ok(false);
        };
        block.decode_into(records).map(|()| true)
    }
}

impl<R, T> Records<R, T> {
    fn new(reader: Reader<R>, read_block: fn(Block<'_>) -> Result<Vec<T>>) -> Self {
        Self { reader, read_block, ready: Vec::new().into_iter() }
    }

    /// As [`Reader::damage`].
    pub fn damage(&self) -> &[Damage] {
        self.reader.damage()
    }
}

impl<R: Read, T> Records<R, T> {
    /// Decodes the next block, and says whether there was one.
    fn refill(&mut self) -> Result<bool> {
        // Freed first, so that the allocator can hand the same memory out again.
        self.ready = Vec::new().into_iter();
        let Some(block) = self.reader.next_block()? else { return Ok(false) };
        self.ready = (self.read_block)(block)?.into_iter();
        Ok(true)
    }
}

impl<R: Read, T> Iterator for Records<R, T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        loop {
            if let Some(record) = self.ready.next() {
                return Some(Ok(record));
            }
            match self.refill() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), None)
    }
}

impl<R: Read, T> FusedIterator for Records<R, T> {}

impl<R, T> fmt::Debug for Records<R, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("reader", &self.reader).finish_non_exhaustive()
    }
}
