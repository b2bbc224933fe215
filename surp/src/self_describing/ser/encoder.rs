//! The state of a message being written, and how it is sealed.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::keys::{Keys, NodeId};
use super::scalar;
use super::table::{self, SharedKeys};
use crate::options::Span;
use crate::self_describing::de::Table;
use crate::self_describing::heads::{self, Family};
use crate::wire::limits::{MOST_KEPT_IN_BUFFER, Nesting};
use crate::wire::varint::{self, Prefix};
use crate::wire::{header, raw};
use crate::{Error, ErrorKind, Limit, Options, Result};

/// Room for the two lengths, which are known last. A large message pads them to fit rather than
/// move its body.
const MESSAGE_LEN_ROOM: usize = 5;
const TABLE_LEN_ROOM: usize = 3;
const BODY_START: usize = 1 + MESSAGE_LEN_ROOM + TABLE_LEN_ROOM;
const SMALL_MESSAGE: usize = 4096;
/// A head that outgrows its room moves at most this many bytes at once.
const SMALL_MOVE: usize = 256;

/// It is `pub` only because public serializers name its associated types.
pub struct Encoder {
    pub(super) out: Vec<u8>,
    /// Holds a run's items while they are packed.
    pub(super) spare: Vec<u8>,
    pub(super) keys: Keys,
    pub(super) nesting: Nesting,
    /// The field whose value is being written.
    pub(super) place: NodeId,
    /// Bytes still to go in, and where. They wait for one pass at the end, because moving large
    /// content once for each container around it would be quadratic.
    pub(super) insertions: Vec<(usize, Prefix)>,
    /// The body's strings, when `dedup` is on.
    pub(super) strings: Vec<Span>,
    /// The first error, in case a `Serialize` implementation ignores it and goes on. An `Error`
    /// itself would cost the serializer its unwind safety.
    pub(super) failure: Option<Box<(ErrorKind, Option<Limit>, String)>>,
    pub(super) options: Options,
    /// Whether this writes a [`Draft`](super::draft::Draft).
    pub(super) is_draft: bool,
}

impl Encoder {
    #[inline]
    pub(crate) fn new(options: Options) -> Self {
        Self {
            out: Vec::new(),
            spare: Vec::new(),
            keys: Keys::new(),
            nesting: Nesting::new(&options),
            place: NodeId::ROOT,
            insertions: Vec::new(),
            strings: Vec::new(),
            failure: None,
            options,
            is_draft: false,
        }
    }

    /// Forgets the last message, but keeps its buffers and what it has learnt of keys.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.out.clear();
        self.keys.clear();
        self.insertions.clear();
        self.strings.clear();
        self.nesting = Nesting::new(&self.options);
        (self.place, self.failure) = (NodeId::ROOT, None);
    }

    #[inline]
    pub(crate) fn begin(&mut self) {
        self.out.reserve(256);
        raw::push_prefix(&mut self.out, [0; BODY_START], BODY_START);
    }

    /// Ends the message that [`begin`](Self::begin) and one value made.
    #[inline]
    pub(crate) fn seal(&mut self) -> Result<&[u8]> {
        self.seal_in_place().map(|start| &self.out[start..])
    }

    /// Like [`seal`](Self::seal), and gives the buffer away.
    pub(crate) fn seal_and_take(&mut self) -> Result<Vec<u8>> {
        let start = self.seal_in_place()?;
        self.out.drain(..start);
        Ok(core::mem::take(&mut self.out))
    }

    /// Like [`seal`](Self::seal), for a vector of its own. A buffer that can be kept is copied.
    #[inline]
    pub(crate) fn seal_to_vec(&mut self) -> Result<Vec<u8>> {
        if cfg!(feature = "std") && self.out.capacity() <= MOST_KEPT_IN_BUFFER {
            return self.seal().map(<[u8]>::to_vec);
        }
        self.seal_and_take()
    }

    /// Gives where the message starts. A short header ends at the body, so that need not move.
    fn seal_in_place(&mut self) -> Result<usize> {
        let table_at = self.end_body()?;
        let table_len = self.out.len() - table_at;
        let first = if self.options.compact_types {
            header::COMPACT_TYPES
        } else {
            header::SELF_DESCRIBING
        };
        if let (..0x80, ..SMALL_MESSAGE) = (table_len, self.out.len()) {
            let len = 1 + self.out.len() - BODY_START;
            let (low, high, table_len) = (len as u8, (len >> 7) as u8, table_len as u8);
            let prefix = if len < 0x80 {
                [0, first, low, table_len]
            } else {
                [first, low | 0x80, high, table_len]
            };
            self.out[BODY_START - 4..BODY_START].copy_from_slice(&prefix);
            return Ok(BODY_START - 4 + usize::from(len < 0x80));
        }
        let (len_room, table_room) = match self.out.len() {
            ..SMALL_MESSAGE => (0, varint::len(table_len)),
            _ => (MESSAGE_LEN_ROOM, varint::len(table_len).max(TABLE_LEN_ROOM)),
        };
        let len = table_room + self.out.len() - BODY_START;
        let prefix =
            Prefix::default().byte(first).number(len, len_room).number(table_len, table_room);
        let start = BODY_START.saturating_sub(prefix.len());
        varint::replace(&mut self.out, start, BODY_START - start, &prefix);
        Ok(start)
    }

    /// Writes a whole message that stands inside another, and so shares its `nesting`.
    pub(crate) fn nested<T: serde_core::Serialize + ?Sized>(
        mut self,
        value: &T,
        nesting: Nesting,
    ) -> Result<Vec<u8>> {
        self.nesting = nesting;
        self.begin();
        value.serialize(&mut self)?;
        self.nesting.depth -= nesting.depth;
        self.seal_and_take()
    }

    /// Writes `value` for a message that has `table`, `depth` containers down. Returns its bytes,
    /// and the entries that the table must gain.
    pub(crate) fn fragment<T: serde_core::Serialize + ?Sized>(
        mut self,
        value: &T,
        table: &Table<'_>,
        depth: usize,
    ) -> Result<(Vec<u8>, Vec<u8>)> {
        table.shapes().for_each(|keys| self.keys.adopt_shape(keys));
        table.texts().for_each(|text| self.keys.adopt_text(text));
        self.nesting.depth = depth;
        value.serialize(&mut self)?;
        self.nesting.depth -= depth;
        let table_at = self.end_body()?;
        let entries = self.out.split_off(table_at);
        Ok((self.out, entries))
    }

    /// Whether nothing has failed and every container has ended.
    pub(super) fn is_whole(&self) -> bool {
        self.failure.is_none() && self.nesting.depth == 0
    }

    #[inline]
    pub(super) fn require_whole(&self) -> Result<()> {
        match self.failure.as_deref() {
            None if self.nesting.depth == 0 => Ok(()),
            None => {
                Err(Error::new(ErrorKind::Custom, "the value stopped before it was written whole"))
            }
            Some((_, Some(limit), message)) => Err(Error::over_limit(*limit, message)),
            Some((kind, None, message)) => Err(Error::new(*kind, message)),
        }
    }

    /// Appends the table, and returns where it starts.
    #[inline]
    fn end_body(&mut self) -> Result<usize> {
        self.require_whole()?;
        if !self.insertions.is_empty() {
            self.apply_insertions();
        }
        let shared = SharedKeys::of(&self.keys);
        let text_count = self.keys.text_count + shared.as_ref().map_or(0, |keys| keys.texts.len());
        let repeated = match self.options.dedup.filter(|_| self.strings.len() > 1) {
            Some(dedup) => (dedup.in_body)(&mut self.out, &self.strings, text_count),
            None => Vec::new(),
        };
        let table_at = self.out.len();
        table::write(&mut self.out, &mut self.keys, shared.as_ref(), &repeated);
        Ok(table_at)
    }

    fn apply_insertions(&mut self) {
        self.insertions.sort_unstable_by_key(|(at, _)| *at);
        let mut shift: usize = self.insertions.iter().map(|(_, bytes)| bytes.len()).sum();
        let mut end = self.out.len();
        self.out.resize(end + shift, 0);
        let mut strings = self.strings.iter_mut().rev().peekable();
        for (at, bytes) in self.insertions.drain(..).rev() {
            self.out.copy_within(at..end, at + shift);
            while let Some(string) = strings.next_if(|string| string.start >= at) {
                string.start += shift;
            }
            shift -= bytes.len();
            self.out[at + shift..][..bytes.len()].copy_from_slice(&bytes);
            end = at;
        }
    }

    /// Puts `bytes`, which are no fewer, in place of the `room` bytes at `at`.
    pub(super) fn patch(&mut self, at: usize, room: usize, bytes: &[u8]) {
        let (fitting, extra) = bytes.split_at(room);
        // Small content holds no waiting insertion, so only noted strings could lose their place.
        if extra.is_empty() || (self.out.len() - at <= SMALL_MOVE && self.options.dedup.is_none()) {
            return varint::replace(&mut self.out, at, room, bytes);
        }
        self.out[at..at + room].copy_from_slice(fitting);
        self.insertions
            .push((at + room, extra.iter().copied().fold(Prefix::default(), Prefix::byte)));
    }

    /// Like [`patch`](Self::patch), where the byte at `at` becomes `head` and a short `number`.
    #[inline(always)]
    pub(super) fn lengthen_head<const N: usize>(&mut self, at: usize, head: u8, number: [u8; N]) {
        let end = self.out.len();
        self.out[at] = head;
        if end - at > SMALL_MOVE || self.options.dedup.is_some() {
            return self
                .insertions
                .push((at + 1, number.into_iter().fold(Prefix::default(), Prefix::byte)));
        }
        self.out.extend_from_slice(&number);
        self.out.copy_within(at + 1..end, at + 1 + N);
        self.out[at + 1..][..N].copy_from_slice(&number);
    }

    /// Gives the head of `room` bytes at `at` its true number.
    #[inline(never)]
    pub(super) fn renumber(&mut self, at: usize, room: usize, family: Family, number: usize) {
        if room == 1 && number < family.inline {
            self.out[at] = family.first + number as u8;
        } else {
            self.patch(at, room, &scalar::numbered_prefix(family, number, room));
        }
    }

    /// Takes back everything from `len` on.
    pub(super) fn truncate(&mut self, len: usize) {
        self.out.truncate(len);
        while self.strings.pop_if(|string| string.start > len).is_some() {}
        while self.insertions.pop_if(|(at, _)| *at > len).is_some() {}
    }

    /// Tells dedup that the last `len` bytes are a string.
    #[inline]
    pub(super) fn note_string(&mut self, len: usize) {
        if self.options.dedup.is_some() && len > 0 {
            self.strings.push(Span { start: self.out.len() - len, len });
        }
    }

    #[inline]
    pub(super) fn enter(&mut self) -> Result<()> {
        self.nesting.enter().map_err(|error| self.fail(error))
    }

    /// Starts a record whose one key is `variant`, and returns the place to go back to.
    #[inline]
    pub(super) fn enter_variant(
        &mut self,
        name: &str,
        index: u32,
        variant: &'static str,
    ) -> Result<NodeId> {
        self.enter()?;
        let node = self.keys.variant(name, index, variant);
        let shape = self.keys.known_shape(node).unwrap_or_else(|| self.keys.shape(node));
        scalar::numbered(&mut self.out, heads::RECORDS, shape);
        Ok(core::mem::replace(&mut self.place, node))
    }

    #[inline]
    pub(super) fn leave_variant(&mut self, outer_place: NodeId) {
        self.place = outer_place;
        self.nesting.leave();
    }

    #[cold]
    pub(super) fn fail(&mut self, error: Error) -> Error {
        self.failure
            .get_or_insert_with(|| Box::new((error.kind(), error.limit(), error.message().into())));
        error
    }

    #[inline]
    pub(super) fn is_readable(&self) -> bool {
        !self.options.compact_types
    }
}

#[cold]
pub(super) fn display_failed() -> Error {
    Error::new(ErrorKind::Custom, "a `Display` implementation failed")
}
