//! A block of records that has passed its checks.

use core::fmt;
use core::ops::Range;
use std::vec::Vec;

use serde_core::Deserialize;

use super::compression::Compression;
use super::each::wrong_count;
use super::header::{Frame, HEADER_LEN, error_at};
use super::stored_schema::StoredSchema;
use crate::arrays::{Array, Codec};
use crate::{Decode, Error, ErrorKind, Mode, Options, Result, Schema, Value};

/// A block of records, lent by [`Reader::next_block`](super::Reader::next_block).
///
/// The path of an error starts with the record's number in the file, as in `[5000].code`. Its
/// offset is in the file too: that of the value if the block is stored plain, or else the block's.
///
/// ```
/// use surp::file::{Config, Reader, SchemaWriter};
///
/// let mut writer = SchemaWriter::new(Vec::new(), Config::new())?;
/// writer.write_slice(&["one", "two"])?;
/// let file = writer.finish()?;
///
/// let mut reader = Reader::new(&file[..], Config::new());
/// let block = reader.next_block()?.unwrap();
/// assert_eq!((block.mode(), block.record_range()), (surp::Mode::Schema, 0..2));
/// assert_eq!(block.decode::<&str>()?, ["one", "two"]);
///
/// // With no Rust type:
/// let schema = block.schema_text().unwrap().parse()?;
/// assert_eq!(block.decode_with_schema(&schema)?[1].as_str(), Some("two"));
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub(super) frame: Frame,
    pub(super) compression: Compression,
    pub(super) message: &'a [u8],
    pub(super) schema: Option<&'a StoredSchema>,
    pub(super) check_ids: bool,
    pub(super) options: Options,
}

impl<'a> Block<'a> {
    /// The records of a self-describing block, which may borrow from it.
    pub fn deserialize<T: Deserialize<'a>>(&self) -> Result<Vec<T>> {
        self.read(Mode::SelfDescribing, Options::from_slice)
    }

    /// The records of a schema-mode block, which may borrow from it.
    ///
    /// `T` must [agree](super::Config::check_ids) with the block's schema on the ids of names.
    pub fn decode<T: Decode<'a>>(&self) -> Result<Vec<T>> {
        self.require_ids::<T>()?;
        self.read(Mode::Schema, Options::decode)
    }

    /// Like [`decode`](Self::decode), over `records`, as [`decode_into`](crate::decode_into) does.
    pub fn decode_into<T: Decode<'a>>(&self, records: &mut Vec<T>) -> Result<()> {
        self.require_ids::<T>()?;
        self.read_counted(Mode::Schema, |options, message| {
            options.decode_into(message, records).map(|()| (records.len(), ()))
        })
    }

    /// The records of a schema-mode block as trees, named as [`Schema::decode`] names them.
    /// `schema` describes one record, as [`schema_text`](Self::schema_text) does. Check any other
    /// with [`Schema::moved_id`] first.
    #[inline]
    pub fn decode_with_schema(&self, schema: &Schema) -> Result<Vec<Value>> {
        self.read(Mode::Schema, |options, message| options.decode_list_with_schema(schema, message))
    }

    /// The records of a schema-mode block as columns, within this block's limits.
    ///
    /// ```
    /// # use surp::arrays::{Array, Codec};
    /// # use surp::file::{Config, Reader, SchemaWriter};
    /// # let mut writer = SchemaWriter::new(Vec::new(), Config::new())?;
    /// # let file = writer.write_slice(&[3u16, 4]).and_then(|()| writer.finish())?;
    /// let mut reader = Reader::new(&file[..], Config::new());
    /// let block = reader.next_block()?.unwrap();
    /// let schema = block.schema_text().unwrap().parse()?;
    ///
    /// assert_eq!(block.arrays(&Codec::new().schema(&schema))?, Array::U16(vec![3, 4]));
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn arrays(&self, codec: &Codec<'_>) -> Result<Array> {
        let mut array = Array::Empty(0);
        self.append_arrays(codec, &mut array).map(|()| array)
    }

    /// Like [`arrays`](Self::arrays), adding the records to those that the same codec has read from
    /// other blocks. After an error, `array` is of no further use.
    ///
    /// ```
    /// # use surp::arrays::{Array, Codec};
    /// # use surp::file::{Config, Reader, SchemaWriter};
    /// # let mut writer = SchemaWriter::new(Vec::new(), Config::new().block_size(1))?;
    /// # let file = writer.write_slice(&[3u16, 4]).and_then(|()| writer.finish())?;
    /// let (mut reader, mut all) = (Reader::new(&file[..], Config::new()), Array::Empty(0));
    /// while let Some(block) = reader.next_block()? {
    ///     block.append_arrays(&Codec::new(), &mut all)?;
    /// }
    /// assert_eq!(all.len(), 2);
    /// # Ok::<(), surp::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// It may, if the parts of `array` disagree on their lengths.
    #[inline]
    pub fn append_arrays(&self, codec: &Codec<'_>, array: &mut Array) -> Result<()> {
        let before = array.len();
        self.read_counted(Mode::Schema, |options, message| {
            codec.clone().options(*options).append_list(message, array)?;
            Ok((array.len() - before, ()))
        })
    }

    /// The mode that the records are in.
    #[inline]
    pub fn mode(&self) -> Mode {
        self.frame.header.mode()
    }

    /// The numbers of the records, counted from 0 at the start of the file.
    #[inline]
    pub fn record_range(&self) -> Range<u64> {
        let header = self.frame.header;
        header.link.records..header.link.records + u64::from(header.count)
    }

    /// Where the block is in the file.
    #[inline]
    pub fn byte_range(&self) -> Range<u64> {
        self.frame.start..self.frame.end()
    }

    /// How the block is stored.
    #[inline]
    pub fn compression(&self) -> Compression {
        self.compression
    }

    /// The bare message that holds the list of records, decompressed.
    #[inline]
    pub fn message(&self) -> &'a [u8] {
        self.message
    }

    /// The text form of the [`Schema`] that the records were written with.
    ///
    /// `None` in a self-describing file, and if the schema was lost to damage.
    #[inline]
    pub fn schema_text(&self) -> Option<&'a str> {
        self.schema.map(|schema| schema.text.as_str())
    }

    /// The limits that the block is read with. Use them to read its [`message`](Self::message).
    #[inline]
    pub fn options(&self) -> Options {
        self.options
    }

    fn read<T>(
        &self,
        mode: Mode,
        read_list: impl FnOnce(&Options, &'a [u8]) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        self.read_counted(mode, |options, message| {
            read_list(options, message).map(|records| (records.len(), records))
        })
    }

    /// `read` gives the number of records, and them.
    fn read_counted<R>(
        &self,
        mode: Mode,
        read: impl FnOnce(&Options, &'a [u8]) -> Result<(usize, R)>,
    ) -> Result<R> {
        self.require(mode)?;
        let (count, records) = read(&self.options, self.message).map_err(|it| self.locate(it))?;
        if count == self.count() { Ok(records) } else { Err(self.locate(wrong_count())) }
    }

    #[inline]
    pub(super) fn count(&self) -> usize {
        self.frame.header.count as usize
    }

    #[inline]
    pub(super) fn require(&self, mode: Mode) -> Result<()> {
        let advice = match self.mode() {
            found if found == mode => return Ok(()),
            Mode::Schema => "this file is in schema mode; read it with `decode`",
            _ => "this file is self-describing; read it with `deserialize`",
        };
        Err(error_at(self.frame.start, ErrorKind::WrongMode, advice))
    }

    /// Checks that the block is in schema mode, and agrees with `T` on the ids of names.
    pub(super) fn require_ids<T: Decode<'a>>(&self) -> Result<()> {
        self.require(Mode::Schema)?;
        let Some(schema) = self.schema.filter(|_| self.check_ids) else { return Ok(()) };
        schema.check_reader(T::member_layout).map_err(|it| it.in_file_at(self.frame.start))
    }

    /// Restates an error in the message as one in the file.
    #[cold]
    pub(super) fn locate(&self, error: Error) -> Error {
        let Frame { start, header } = self.frame;
        let is_plain = self.compression == Compression::None && header.flags == 0;
        let offset = match error.offset() {
            Some(offset) if is_plain => start + HEADER_LEN as u64 + offset,
            _ => start,
        };
        error.after_items(header.link.records).in_file_at(offset)
    }
}

impl fmt::Debug for Block<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block")
            .field("bytes", &self.byte_range())
            .field("records", &self.record_range())
            .finish_non_exhaustive()
    }
}
