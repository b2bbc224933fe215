//! The head byte that starts each value. `docs/format.md` is the authority.

/// Integers below this are their own head.
pub(crate) const SMALL_LIMIT: u8 = 0x40;

/// Heads that hold a small number inline, with a long form that is followed by a larger one.
#[derive(Clone, Copy)]
pub(crate) struct Family {
    pub(crate) first: u8,
    pub(crate) inline: usize,
    pub(crate) long: u8,
}

impl Family {
    const fn new(first: u8, last: u8, long: u8) -> Self {
        Self { first, inline: (last - first) as usize + 1, long }
    }

    /// The number that `head` holds, if it is one of this family's inline heads.
    #[inline]
    pub(crate) fn inline_number(self, head: u8) -> Option<usize> {
        let number = usize::from(head).wrapping_sub(self.first.into());
        (number < self.inline).then_some(number)
    }

    /// The bytes that the head takes for `number`.
    #[inline]
    pub(crate) fn len(self, number: usize) -> usize {
        if number < self.inline { 1 } else { 1 + crate::wire::varint::len(number) }
    }
}

pub(crate) const STRINGS: Family = Family::new(STRING, STRING_LAST, LONG_STRING);
pub(crate) const RECORDS: Family = Family::new(RECORD, RECORD_LAST, LONG_RECORD);
pub(crate) const LISTS: Family = Family::new(LIST, LIST_LAST, LONG_LIST);
pub(crate) const TEXTS: Family = Family::new(TEXT, TEXT_LAST, LONG_TEXT);

pub(crate) const STRING: u8 = 0x40;
pub(crate) const STRING_LAST: u8 = 0x6F;
/// A shape's number, then one value for each of its keys.
pub(crate) const RECORD: u8 = 0x70;
pub(crate) const RECORD_LAST: u8 = 0x9F;
pub(crate) const LIST: u8 = 0xA0;
pub(crate) const LIST_LAST: u8 = 0xAF;
/// A string that stands in the table.
pub(crate) const TEXT: u8 = 0xB0;
pub(crate) const TEXT_LAST: u8 = 0xBF;
/// One to eight bytes.
pub(crate) const UNSIGNED: u8 = 0xC0;
pub(crate) const UNSIGNED_LAST: u8 = 0xC7;
/// One to eight bytes that hold `-1 - value`.
pub(crate) const NEGATIVE: u8 = 0xC8;
pub(crate) const NEGATIVE_LAST: u8 = 0xCF;
pub(crate) const NULL: u8 = 0xD0;
pub(crate) const SOME: u8 = 0xD1;
pub(crate) const FALSE: u8 = 0xD2;
pub(crate) const TRUE: u8 = 0xD3;
pub(crate) const F32: u8 = 0xD4;
pub(crate) const F64: u8 = 0xD5;
pub(crate) const UNSIGNED_128: u8 = 0xD6;
pub(crate) const NEGATIVE_128: u8 = 0xD7;
pub(crate) const LONG_STRING: u8 = 0xD8;
pub(crate) const BYTES: u8 = 0xD9;
pub(crate) const LONG_LIST: u8 = 0xDA;
pub(crate) const LONG_RECORD: u8 = 0xDB;
pub(crate) const LONG_TEXT: u8 = 0xDC;
/// A count, then that many keys and values.
pub(crate) const PAIRS: u8 = 0xDD;
/// A long record, then a count and that many keys and values.
pub(crate) const RECORD_AND_PAIRS: u8 = 0xDE;

// The heads from here on stand only among a list's items.

/// A count for the run that follows. Without it, a run holds the rest of its list.
pub(crate) const COUNTED: u8 = 0xEC;
pub(crate) const BOOL_RUN: u8 = 0xED;
pub(crate) const F32_RUN: u8 = 0xEE;
pub(crate) const F64_RUN: u8 = 0xEF;
/// One to eight bytes an item.
pub(crate) const UNSIGNED_RUN: u8 = 0xF0;
/// One to eight bytes an item, in two's complement.
pub(crate) const SIGNED_RUN: u8 = 0xF8;

/// serde_json passes a number as a struct with this one key when built with `arbitrary_precision`.
pub(crate) const JSON_NUMBER: &str = "$serde_json::private::Number";
/// serde_json writes a `RawValue` as a struct, but asks for it as a newtype of this name.
pub(crate) const JSON_RAW_VALUE: &str = "$serde_json::private::RawValue";
