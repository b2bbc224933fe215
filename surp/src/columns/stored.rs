//! The grammar: which kinds of column there are, and how each begins.

use super::entries::Entries;
use super::fixed::{Bools, Floats};
use super::heads::Kind;
use super::ints::Ints;
use super::items::ListHead;
use super::packed::PackedRows;
use super::presence::Presence;
use super::source::{ColumnHead, Source};
use super::tags::Tags;
use super::text::{Spans, Text};
use crate::Result;

/// A column that has been parsed. A leaf or a list has been passed over whole. The others have
/// been passed up to the columns inside them.
#[derive(Clone, Copy)]
pub(crate) enum Stored<'de> {
    Ints(Ints<'de>),
    Bools(Bools<'de>),
    Floats(Floats<'de>),
    Packed(PackedRows<'de>),
    Text(Text<'de>),
    Bytes(Spans<'de>),
    /// Self-describing messages.
    Embedded(Spans<'de>),
    Lists(ListHead<'de>),
    /// With the checks of the fields' names.
    Records(Entries, &'de [u8]),
    Options(Presence<'de>),
    Variants(Tags<'de>),
}

impl<'de> Stored<'de> {
    /// Not inlined, so that its locals are not in the frames that recurse.
    #[inline(never)]
    pub(crate) fn parse(column: ColumnHead, source: &mut Source<'de>) -> Result<Self> {
        let (input, head, rows) = (&mut source.input, column.head(), column.total());
        match Kind::of(head) {
            Some(Kind::Int) => Ints::parse(input, head, rows).map(Self::Ints),
            Some(Kind::Bool) => Bools::parse(input, head, rows).map(Self::Bools),
            Some(Kind::Float) => Floats::parse(input, head, rows).map(Self::Floats),
            Some(Kind::Packed) => PackedRows::parse(input, rows).map(Self::Packed),
            Some(Kind::Text) => Text::parse(input, head, rows).map(Self::Text),
            Some(Kind::Bytes) => Spans::parse(input, head, rows).map(Self::Bytes),
            Some(Kind::Embedded) => Spans::parse(input, head, rows).map(Self::Embedded),
            Some(Kind::List) => ListHead::parse(column, source).map(Self::Lists),
            Some(Kind::Record) => Entries::parse(input, head, rows)
                .map(|(entries, checks)| Self::Records(entries, checks)),
            Some(Kind::Optional) => Presence::parse(input, column).map(Self::Options),
            Some(Kind::Variant) => Tags::parse(input, column).map(Self::Variants),
            None => Err(source.unexpected(head, "any value")),
        }
    }
}
