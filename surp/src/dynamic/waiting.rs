//! Collects records for a block, each stored as it was when it was added.
//!
//! Columns need their rows together. A record that only holds data waits as it is. One with code
//! of its own, which may give something else each time, is encoded alone at once, and those bytes
//! are taken apart into columns later.

use alloc::vec::Vec;

use crate::columns::{Writer, heads, write_unsigned};
use crate::dynamic::rows::{Row, read_lone_rows, write_rows};
use crate::dynamic::values::write::row_of;
use crate::typed::encode::Encode;
use crate::wire::{limits, varint};
use crate::{Options, Result, Schema, Value};

/// What the records of one batch may take in memory, so that a default budget covers them.
const MEMORY: usize = limits::BASE_BUDGET / 2;

/// Records that have been encoded alone.
#[derive(Default)]
pub(crate) struct Snapshots {
    /// A column of one row for each.
    columns: Vec<u8>,
    count: usize,
    memory: usize,
}

impl Snapshots {
    /// Encodes `record` as an item of a list.
    pub(crate) fn of<T: Encode>(record: &T, options: &Options) -> Result<Self> {
        Self::written(size_of::<T>(), options, |writer| record.encode_one(writer))
    }

    /// Like [`of`](Self::of), for a value of the type that `schema` describes.
    pub(crate) fn of_value(record: &Value, schema: &Schema, options: &Options) -> Result<Self> {
        let (row, memory) = row_of(record, schema, options, 1)?;
        Self::written(memory, options, |writer| write_rows(&[&row], writer))
    }

    /// `size` is what the record takes in a reader, as far as that is known.
    fn written(
        size: usize,
        options: &Options,
        write: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<Self> {
        let mut writer = Writer::new(Vec::new(), options);
        writer.nesting.enter()?;
        write(&mut writer)?;
        // Enough for it to be read as a tree too, in which each byte can be a field.
        writer.charge(size.max(writer.out.len().saturating_mul(64)));
        Ok(Self { columns: writer.out, count: 1, memory: writer.memory })
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The most bytes that the message can take.
    pub(crate) fn size(&self) -> usize {
        self.columns.len().max(limits::least_message_len(self.memory)) + 32
    }

    /// Whether `more` can join these in a message of about `size` bytes.
    pub(crate) fn has_room(&self, more: &Self, size: usize) -> bool {
        let memory = self.memory.saturating_add(more.memory);
        self.count == 0 || (self.size() + more.size() <= size && memory <= MEMORY)
    }

    pub(crate) fn append(&mut self, more: &Self) {
        self.columns.extend_from_slice(&more.columns);
        (self.count, self.memory) = (self.count + more.count, self.memory + more.memory);
    }

    /// Replaces `out` with the message that lists the records: in columns, unless that fails or is
    /// longer than one record after another.
    pub(crate) fn write(&self, options: &Options, out: &mut Vec<u8>) {
        out.clear();
        let mut writer = Writer::new(core::mem::take(out), options);
        let in_columns = |writer: &mut Writer| {
            let rows = read_lone_rows(&self.columns, self.count, writer)?;
            write_rows(&[&Row::list(rows)], writer)
        };
        if self.count == 1 || writer.message(in_columns).is_err() || writer.out.len() > self.size()
        {
            writer.out.clear();
            _ = writer.message(|writer| {
                self.one_after_another(writer);
                Ok(())
            });
        }
        *out = writer.out;
    }

    /// A lone record is a block, which can be padded.
    fn one_after_another(&self, writer: &mut Writer) {
        let len = self.columns.len().max(limits::least_message_len(self.memory));
        writer.out.push(if self.count == 1 { heads::BLOCK_LIST } else { heads::ROW_LIST });
        write_unsigned(&mut writer.out, self.count as u64);
        varint::push(&mut writer.out, len);
        writer.out.extend_from_slice(&self.columns);
        writer.out.resize(writer.out.len() + len - self.columns.len(), 0);
    }
}

impl Options {
    /// Like [`encode_into`](Self::encode_into) on an emptied `out`, with `depth` levels taken. It
    /// gives `None` rather than run any of a user's code.
    pub(crate) fn encode_data<T: Encode + ?Sized>(
        &self,
        value: &T,
        depth: usize,
        out: &mut Vec<u8>,
    ) -> Option<Result<()>> {
        out.clear();
        let mut writer = Writer::new(core::mem::take(out), self);
        writer.nesting.depth = depth;
        let result =
            writer.without_user_code(|writer| writer.message(|writer| value.encode_one(writer)));
        *out = writer.out;
        result
    }
}
