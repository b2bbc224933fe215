//! Finds the places where a message's body refers to its table.
//!
//! `set` must see every reference even if its caller's limits would stop a decoder on the way. So
//! this walk reads no text and does not recurse, and needs no limit.

use alloc::vec;
use alloc::vec::Vec;

use super::de::{Run, Table, fixed_len};
use super::heads::*;
use crate::wire::input::Input;
use crate::{Error, Result};

/// An entry of the table. Shapes and texts are numbered apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Shape(usize),
    Text(usize),
}

pub(super) struct Reference {
    /// Where the head is.
    pub(super) at: usize,
    pub(super) entry: Entry,
}

/// Whether the value that starts with `head` can refer to the table.
#[inline]
pub(super) fn may_refer(head: u8) -> bool {
    matches!(head, RECORD..=TEXT_LAST | SOME | LONG_LIST..)
}

/// What is still to come of one container.
enum Pending {
    Values(usize),
    /// A list's items, among which there may be runs.
    Items(usize),
    /// A count, and that many keys and values.
    Pairs,
}

/// The references of one value, in order.
pub(super) struct References<'a> {
    input: Input<'a>,
    table: &'a Table<'a>,
    /// The innermost container is last.
    pending: Vec<Pending>,
}

impl<'a> References<'a> {
    #[inline]
    pub(super) fn of_value_at(input: Input<'a>, table: &'a Table<'a>) -> Self {
        Self { input, table, pending: vec![Pending::Values(1)] }
    }

    /// Where the walk has got to.
    #[inline]
    pub(super) fn position(&self) -> usize {
        self.input.pos
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<Option<Reference>> {
        while let Some(pending) = self.pending.last_mut() {
            match pending {
                Pending::Values(0) | Pending::Items(0) => _ = self.pending.pop(),
                Pending::Pairs => {
                    *pending = Pending::Values(self.input.varint()?.saturating_mul(2))
                }
                Pending::Items(left) if Run::is_next(&self.input) => {
                    *left -= Run::read(&mut self.input, *left)?.count;
                }
                Pending::Values(left) | Pending::Items(left) => {
                    *left -= 1;
                    let at = self.input.pos;
                    if let Some(entry) = self.read_head()? {
                        return Ok(Some(Reference { at, entry }));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Passes over a scalar, or enters a container.
    #[inline]
    fn read_head(&mut self) -> Result<Option<Entry>> {
        let Self { input, table, pending } = self;
        let (at, head) = (input.pos, input.byte()?);
        let mut number =
            |family: Family| family.inline_number(head).map_or_else(|| input.varint(), Ok);
        match head {
            TEXT..=TEXT_LAST | LONG_TEXT => return Ok(Some(Entry::Text(number(TEXTS)?))),
            RECORD..=RECORD_LAST | LONG_RECORD | RECORD_AND_PAIRS => {
                let shape = number(RECORDS)?;
                pending.extend((head == RECORD_AND_PAIRS).then_some(Pending::Pairs));
                pending.push(Pending::Values(table.shape(shape, at)?.len()));
                return Ok(Some(Entry::Shape(shape)));
            }
            LIST..=LIST_LAST | LONG_LIST => pending.push(Pending::Items(number(LISTS)?)),
            PAIRS => pending.push(Pending::Pairs),
            SOME => pending.push(Pending::Values(1)),
            LONG_STRING | BYTES => _ = input.varint().and_then(|len| input.take(len))?,
            _ => {
                let len = fixed_len(head).ok_or_else(|| Error::unassigned_head(head, at))?;
                input.take(len - 1)?;
            }
        }
        Ok(None)
    }
}
