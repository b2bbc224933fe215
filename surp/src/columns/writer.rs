//! The state of a schema-mode message being written.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

use super::heads::{self, BLOCK};
use super::source::Source;
use crate::wire::input::Input;
use crate::wire::limits::{self, Budget, Nesting};
use crate::wire::{header, varint};
use crate::{Error, ErrorKind, Options, Result};

/// Room for a length that is known only after its content. Content up to 256 MiB pads its length
/// to fit, so that it need not move.
pub(crate) const LENGTH_ROOM: usize = 4;
/// Content below this size moves instead, so that its length is minimal.
const SMALL_CONTENT: usize = 1024;

type Room<T> = [MaybeUninit<T>];
type UseRoom<'a, T> = dyn FnMut(&mut Room<T>, &mut Writer) -> Result<()> + 'a;

/// Whether writing may run a user's conversion, which need not give the same twice.
#[derive(Clone, Copy, PartialEq)]
enum UserCode {
    Allowed,
    Forbidden,
    /// It was forbidden, and the write has failed for that reason.
    Refused,
}

/// Where generated code writes its columns.
pub struct Writer {
    pub(crate) out: Vec<u8>,
    pub(crate) nesting: Nesting,
    pub(crate) options: Options,
    /// Where the message starts in `out`.
    start: usize,
    /// What a reader will spend on the items and boxes so far.
    pub(crate) memory: usize,
    /// Padding that the open block owes, because what it holds was read from padded blocks. The
    /// type that the padding was for may be unknown here, so it cannot be worked out again.
    pub(crate) padding_due: usize,
    /// Whether rows are written only to be compared, and so in one form for each value.
    pub(crate) is_canonical: bool,
    /// Whether a key is written only to be [sorted](super::SortKeys).
    pub(crate) is_sort_key: bool,
    user_code: UserCode,
    /// Raised with the error for rows whose fields differ, for the list around them to catch.
    pub(super) is_uneven: bool,
    /// Makes that an error. An edit fills in the fields that rows lack, and tries again.
    pub(crate) needs_even_rows: bool,
    /// How many lists around this place are being written again for that reason.
    pub(super) retries: u8,
}

impl Writer {
    #[inline]
    pub(crate) fn new(out: Vec<u8>, options: &Options) -> Self {
        Self {
            start: out.len(),
            out,
            nesting: Nesting::for_columns(options),
            options: *options,
            memory: 0,
            padding_due: 0,
            is_canonical: false,
            is_sort_key: false,
            user_code: UserCode::Allowed,
            is_uneven: false,
            needs_even_rows: false,
            retries: 0,
        }
    }

    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize) {
        self.memory = self.memory.saturating_add(bytes);
    }

    /// How long `out` must be for a reader's default budget to cover the charges, and `more`.
    #[inline]
    pub(crate) fn len_for_budget(&self, more: usize) -> usize {
        self.start + limits::least_message_len(self.memory.saturating_add(more))
    }

    /// A source for bytes that the program itself holds. What it once read or wrote it must be
    /// able to write, so no budget applies.
    pub(crate) fn source<'a>(&self, input: Input<'a>) -> Source<'a> {
        let mut source = Source::new(input, &self.options);
        (source.nesting, source.budget) = (self.nesting, Budget::UNLIMITED);
        source
    }

    /// Marks `error` as that of rows which differ too much to share a column.
    #[cold]
    pub(crate) fn uneven(&mut self, error: Error) -> Error {
        self.is_uneven = !self.needs_even_rows;
        error
    }

    /// Comes before any of a user's code runs.
    #[inline]
    pub(crate) fn enter_user_code(&mut self) -> Result<()> {
        if self.user_code == UserCode::Allowed {
            return Ok(());
        }
        self.user_code = UserCode::Refused;
        Err(Error::new(ErrorKind::InvalidValue, "a conversion would have run twice"))
    }

    /// Tries `write` in such a way that it can be repeated. That gives `None`, and writes nothing,
    /// if it would have to run a user's code.
    pub(crate) fn without_user_code(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Option<Result<()>> {
        let (len, levels, memory) = (self.out.len(), self.nesting.levels(), self.memory);
        let outer = core::mem::replace(&mut self.user_code, UserCode::Forbidden);
        let result = write(self);
        if core::mem::replace(&mut self.user_code, outer) != UserCode::Refused {
            return Some(result);
        }
        self.out.truncate(len);
        self.nesting.return_to(levels);
        self.memory = memory;
        None
    }

    /// Appends what `write` gives to `other`, as if that were a message of its own. Returns the
    /// memory that was charged for it.
    pub(crate) fn aside(
        &mut self,
        other: &mut Vec<u8>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<usize> {
        let outer = (self.start, self.memory, self.padding_due);
        (self.start, self.memory) = (other.len(), 0);
        core::mem::swap(&mut self.out, other);
        let result = write(self).map(|()| self.memory);
        core::mem::swap(&mut self.out, other);
        (self.start, self.memory, self.padding_due) = outer;
        result
    }

    /// Writes a whole message, whose one column `write` gives.
    #[inline(always)]
    pub(crate) fn message(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.out.push(header::SCHEMA);
        let length_at = self.begin_length::<LENGTH_ROOM>();
        write(self)?;
        self.end_length::<LENGTH_ROOM>(length_at);
        Ok(())
    }

    /// Starts a record of `entries` fields and gaps.
    #[inline]
    pub fn begin_record(&mut self, entries: usize) -> Result<()> {
        self.nesting.enter()?;
        self.record_head(entries);
        Ok(())
    }

    /// Starts a record that has a field for each of the `checks` of their names.
    #[inline(always)]
    pub fn begin_checked_record(&mut self, checks: &[u8]) -> Result<()> {
        self.nesting.enter()?;
        self.counted_head(heads::LONG_CHECKED_RECORD, heads::LONG_CHECKED_RECORD, checks.len());
        self.out.extend_from_slice(checks);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn record_head(&mut self, entries: usize) {
        self.counted_head(heads::RECORD, heads::LONG_RECORD, entries);
    }

    /// Writes `count` in the low bits of the head `short`, or else after the head `long`.
    #[inline(always)]
    fn counted_head(&mut self, short: u8, long: u8, count: usize) {
        if count <= heads::COUNT_IN_HEAD.into() {
            self.out.push(short + count as u8);
        } else {
            self.out.push(long);
            varint::push(&mut self.out, count);
        }
    }

    #[inline(never)]
    fn begin_any_record(&mut self, entries: usize, checks: &[u8]) -> Result<()> {
        if checks.is_empty() {
            return self.begin_record(entries);
        }
        if checks.len() == entries {
            return self.begin_checked_record(checks);
        }
        self.out.push(heads::PARTLY_CHECKED_RECORD);
        varint::push(&mut self.out, checks.len());
        self.out.extend_from_slice(checks);
        varint::push(&mut self.out, entries);
        self.nesting.enter()
    }

    /// Stands for `len` ids that a record does not use.
    #[inline]
    pub fn gap(&mut self, len: u32) {
        self.out.push(heads::ABSENT);
        varint::push(&mut self.out, len as usize);
    }

    /// Ends a record.
    #[inline]
    pub fn end_record(&mut self) -> Result<()> {
        self.nesting.leave();
        Ok(())
    }

    /// Writes a record whose rising `ids` are known only at run time. `field` writes the column
    /// for the id at an index. `checks` are those of the names from id 0 on.
    pub(crate) fn record_of(
        &mut self,
        ids: impl Iterator<Item = u32> + Clone,
        checks: &[u8],
        mut field: impl FnMut(usize, &mut Self) -> Result<()>,
    ) -> Result<()> {
        // Nothing can be misread past the last field.
        let needed = ids.clone().last().map_or(0, |id| (id as usize).saturating_add(1));
        let checks = &checks[..checks.len().min(needed)];
        let gaps = ids.scan(0, |next, id| Some(id - core::mem::replace(next, id.wrapping_add(1))));
        self.begin_any_record(gaps.clone().map(|gap| 1 + usize::from(gap > 0)).sum(), checks)?;
        for (index, gap) in gaps.enumerate() {
            if gap > 0 {
                self.gap(gap);
            }
            field(index, self)?;
        }
        self.end_record()
    }

    /// Writes a record of `columns` that are written already. Of two with one id, the first stays.
    pub(crate) fn record_from(
        &mut self,
        mut columns: Vec<(u32, &[u8])>,
        checks: &[u8],
    ) -> Result<()> {
        columns.sort_by_key(|column| column.0);
        columns.dedup_by_key(|column| column.0);
        self.record_of(columns.iter().map(|column| column.0), checks, |index, writer| {
            writer.out.extend_from_slice(columns[index].1);
            Ok(())
        })
    }

    /// Writes what `write` does, inside a wrapper that may be part of a cycle.
    #[inline(always)]
    pub(crate) fn wrapped(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.nesting.enter_wrapper()?;
        write(self)?;
        self.nesting.leave_wrapper();
        Ok(())
    }

    /// Reserves `ROOM` bytes for the length of what follows, and returns where.
    #[inline(always)]
    pub(crate) fn begin_length<const ROOM: usize>(&mut self) -> usize {
        self.out.extend_from_slice(&[0; ROOM]);
        self.out.len() - ROOM
    }

    #[inline]
    pub(crate) fn end_length<const ROOM: usize>(&mut self, at: usize) {
        match self.out.len() - at - ROOM {
            len @ ..0x80 if ROOM == 1 => self.out[at] = len as u8,
            len => self.put_length(at, ROOM, len),
        }
    }

    /// Makes the `room` bytes at `at` into the length `len`.
    pub(super) fn put_length(&mut self, at: usize, room: usize, len: usize) {
        let (low, high) = (len as u8 | 0x80, (len >> 7) as u8);
        let padded = [low, high | 0x80, (len >> 14) as u8 | 0x80, (len >> 21) as u8];
        match (room, len) {
            (2, 0x80..SMALL_CONTENT) => self.out[at..at + 2].copy_from_slice(&[low, high]),
            (LENGTH_ROOM, SMALL_CONTENT..0x1000_0000) => {
                self.out[at..at + 4].copy_from_slice(&padded)
            }
            _ => {
                // Only a list that is written item by item has room for one byte, and is never padded.
                let least = if len < SMALL_CONTENT || room == 1 { 0 } else { LENGTH_ROOM };
                let width = varint::len(len).max(least);
                varint::resize(&mut self.out, at, room, width);
                varint::fill(&mut self.out[at..at + width], len);
            }
        }
    }

    /// Lends room for at least `len` items, up to a block's worth, to code that may recurse.
    pub(crate) fn with_room<T>(&mut self, len: usize, work: &mut UseRoom<'_, T>) -> Result<()> {
        #[inline(never)]
        fn on_stack<T>(writer: &mut Writer, work: &mut UseRoom<'_, T>) -> Result<()> {
            work(&mut [const { MaybeUninit::uninit() }; BLOCK], writer)
        }
        if self.nesting.is_shallow() {
            on_stack(self, work)
        } else {
            work(&mut Box::new_uninit_slice(len), self)
        }
    }
}

/// `out` ends in two forms of one column, which meet at `middle`. Keeps the shorter, or the first.
#[inline(never)]
pub(crate) fn keep_shorter(out: &mut Vec<u8>, start: usize, middle: usize) {
    if out.len() - middle < middle - start {
        out.drain(start..middle);
    } else {
        out.truncate(middle);
    }
}
