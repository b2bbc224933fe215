//! The state of a schema-mode message being read.

use alloc::boxed::Box;
use core::fmt::Display;
use core::ops::Range;

use super::heads::{self, Kind};
use crate::wire::input::Input;
use crate::wire::limits::{Budget, Nesting};
use crate::wire::raw::Pool;
use crate::{Error, ErrorKind, Options, Result};

/// The unused bytes that any string or vector may keep when it is decoded into. It may also keep
/// as many as it uses.
const FREE_SPARE: usize = 128;
/// All of a value's strings and vectors together may keep this much more, and the message's size.
const SHARED_SPARE: usize = 64 << 10;

/// Where generated code reads its columns.
pub struct Source<'de> {
    pub(crate) input: Input<'de>,
    pub(crate) nesting: Nesting,
    pub(crate) budget: Budget,
    /// Raised by a list that failed while rows were being built.
    pub(crate) failed: bool,
    /// Whether the block that is being opened will be transposed, which loads its columns itself.
    pub(crate) is_transposing: bool,
    /// As [`Options::tag_unknown`].
    pub(crate) tag_unknown: bool,
    /// Whether the name checks are passed over, as for a file that is read by ids alone.
    pub(crate) ignores_names: bool,
    /// The innermost block that is being opened, until its padding is claimed.
    pub(crate) block: Option<Block>,
    /// The unused capacity that a value which is decoded into has kept so far, in bytes.
    spare_kept: usize,
    pub(crate) pool: Pool,
}

/// A column whose head was just read, and the rows that are wanted of it.
///
/// As two words it travels in registers. Through memory, each copy would stall on the stores that
/// made it, which short columns feel.
#[derive(Clone, Copy)]
pub struct ColumnHead {
    pub(crate) rows: usize,
    /// The head, [`after`](Self::after) and [`skip`](Self::skip), from the lowest byte up.
    packed: u64,
}

impl ColumnHead {
    /// A column of which all rows are wanted.
    #[inline]
    pub(crate) fn new(head: u8, rows: usize) -> Self {
        Self { rows, packed: head.into() }
    }

    /// Wants `rows` items of a run, from `skip` on.
    #[inline]
    pub(crate) fn within_run(head: u8, skip: usize, rows: usize) -> Self {
        assert!(skip as u64 >> 48 == 0, "an item takes a bit, and no message has 32 TiB");
        Self { rows, packed: (skip as u64) << 16 | u64::from(head) }
    }

    /// Wants only `rows` rows from `skip` on.
    #[inline]
    pub(crate) fn only(self, skip: usize, rows: usize) -> Self {
        let after = u8::try_from(self.total() - skip - rows).unwrap_or(0);
        let packed = Self::within_run(self.head(), skip, rows).packed | u64::from(after) << 8;
        Self { rows, packed }
    }

    /// The same rows of another column.
    #[inline]
    pub(crate) fn with_head(self, head: u8) -> Self {
        Self { packed: self.packed & !0xFF | u64::from(head), ..self }
    }

    #[inline]
    pub(crate) fn head(self) -> u8 {
        self.packed as u8
    }

    /// The rows before the wanted ones.
    #[inline]
    pub(crate) fn skip(self) -> usize {
        (self.packed >> 16) as usize
    }

    /// The rows after the wanted ones. A run's are not counted, since nothing follows its column.
    #[inline]
    fn after(self) -> usize {
        usize::from((self.packed >> 8) as u8)
    }

    #[inline]
    pub(crate) fn wanted(self) -> Range<usize> {
        self.skip()..self.skip() + self.rows
    }

    /// How many rows the column has.
    #[inline]
    pub(crate) fn total(self) -> usize {
        self.skip() + self.rows + self.after()
    }

    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.packed >> 8 == 0
    }
}

impl<'de> Source<'de> {
    #[inline]
    pub(crate) fn new(input: Input<'de>, options: &Options) -> Self {
        let budget = Budget::for_columns(options, input.data.len());
        Self {
            input,
            nesting: Nesting::for_columns(options),
            budget,
            failed: false,
            is_transposing: false,
            tag_unknown: options.tag_unknown,
            ignores_names: options.ignores_names,
            block: None,
            spare_kept: 0,
            pool: Pool::default(),
        }
    }

    /// The head of a column that is not a record's entry, and so cannot be a gap.
    #[inline]
    pub(crate) fn head(&mut self) -> Result<u8> {
        match self.input.byte()? {
            heads::ABSENT => Err(Error::unassigned_head(heads::ABSENT, self.input.pos - 1)),
            head => Ok(head),
        }
    }

    #[inline]
    pub(crate) fn column(&mut self, rows: usize) -> Result<ColumnHead> {
        Ok(ColumnHead::new(self.head()?, rows))
    }

    #[cold]
    pub(crate) fn unexpected(&self, head: u8, expected: impl Display) -> Error {
        match Kind::of(head) {
            Some(kind) => Error::mismatch(expected, kind.name()),
            None if head == heads::ABSENT => Error::new(ErrorKind::MissingField, "missing field"),
            None => Error::unassigned_head(head, self.input.pos.saturating_sub(1)),
        }
    }

    /// The reader in `slot`, made on first use. Readers that can recurse or be many are boxed.
    #[inline]
    pub(crate) fn boxed<'r, R>(
        &mut self,
        slot: &'r mut Option<Box<R>>,
        make: fn() -> R,
    ) -> Result<&'r mut R> {
        /// A reader can be large, so it is made in a frame that does not recurse.
        #[inline(never)]
        fn allocate<R>(make: fn() -> R) -> Box<R> {
            Box::new(make())
        }
        if slot.is_none() {
            self.budget.spend_on::<R>(1)?;
        }
        Ok(slot.get_or_insert_with(|| allocate(make)))
    }

    /// Whether a string or a vector that is decoded into must give back its unused memory. Else
    /// each would keep the most that it ever held. Both sizes are in bytes.
    #[inline(always)]
    pub(crate) fn has_too_much_spare(&mut self, capacity: usize, needed: usize) -> bool {
        capacity > needed.wrapping_add(FREE_SPARE) && !self.keep_spare(capacity - needed, needed)
    }

    #[inline(never)]
    fn keep_spare(&mut self, spare: usize, needed: usize) -> bool {
        let allowed = SHARED_SPARE.saturating_add(self.input.data.len()) - self.spare_kept;
        let extra = spare.saturating_sub(needed);
        self.spare_kept += if extra <= allowed { extra } else { 0 };
        extra <= allowed
    }

    /// Where the next byte is.
    #[inline]
    pub fn position(&self) -> usize {
        self.input.pos
    }

    /// Reads from `start` with `read`, and then goes on from here.
    #[cfg(target_has_atomic = "ptr")]
    pub(crate) fn again_from<T>(
        &mut self,
        start: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let end = core::mem::replace(&mut self.input.pos, start);
        read(self).inspect(|_| self.input.pos = end)
    }

    /// Reads what `read` does, inside a wrapper that consumes no input.
    #[inline(always)]
    pub(crate) fn wrapped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting.enter_wrapper()?;
        let result = read(self);
        self.nesting.leave_wrapper();
        result
    }
}

/// Where one block is.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    /// Where its byte length stands. That is `start` if it has none.
    pub(crate) length_at: usize,
    pub(crate) start: usize,
    /// Where its padding ends. A lone row has none, and ends with its column.
    pub(crate) end: Option<usize>,
    pub(crate) rows: usize,
}

impl Block {
    /// The zeros that are there for a reader's memory budget, given where the column ends.
    pub(crate) fn padding(&self, column_end: usize) -> usize {
        let needed = column_end.max(self.start + self.rows / 8);
        self.end.map_or(0, |end| end.saturating_sub(needed))
    }
}

impl Options {
    /// Reads a message's one column with `read`, and checks that nothing follows it.
    #[inline(always)]
    pub(crate) fn read_message<'de, T>(
        &self,
        input: Input<'de>,
        read: impl FnOnce(&mut Source<'de>) -> Result<T>,
    ) -> Result<T> {
        let mut source = Source::new(input, self);
        let result = read(&mut source);
        if result.is_ok() && source.input.remaining() > 0 {
            return Err(Error::malformed("the message goes on after its value", source.input.pos));
        }
        result
    }
}
