//! The head byte that starts each column. `docs/format.md` is the authority.

/// The most rows that a block, and so any column but a run, can have.
pub(crate) const BLOCK: usize = 256;

/// Every row is the integer that this head is.
pub(crate) const CONSTANT_LAST: u8 = 0x1F;
/// A record, with its count of entries.
pub(crate) const RECORD: u8 = 0x20;
pub(crate) const RECORD_LAST: u8 = 0x3F;
/// Text, with the length that every row has.
pub(crate) const EVEN_TEXT: u8 = 0x40;
pub(crate) const EVEN_TEXT_LAST: u8 = 0x7F;
/// One to sixteen bytes a row.
pub(crate) const UNSIGNED: u8 = 0x80;
pub(crate) const UNSIGNED_LAST: u8 = 0x8F;
/// One to sixteen bytes a row, in two's complement.
pub(crate) const SIGNED: u8 = 0x90;
pub(crate) const SIGNED_LAST: u8 = 0x9F;
/// A width in bits and a base, then each row less that base.
pub(crate) const BASED: u8 = 0xA0;
/// One to seven bits a row.
pub(crate) const NARROW: u8 = 0xA1;
pub(crate) const NARROW_LAST: u8 = 0xA7;
pub(crate) const FALSE: u8 = 0xA8;
pub(crate) const TRUE: u8 = 0xA9;
pub(crate) const BOOLS: u8 = 0xAA;
pub(crate) const F32: u8 = 0xAB;
pub(crate) const F64: u8 = 0xAC;
pub(crate) const TEXT: u8 = 0xAD;
pub(crate) const DICTIONARY: u8 = 0xAE;
pub(crate) const BYTES: u8 = 0xAF;
pub(crate) const LONG_RECORD: u8 = 0xB0;
/// A gap in a record's ids. Readers also pass it as the head of a field that is not there.
pub(crate) const ABSENT: u8 = 0xB1;
pub(crate) const NONE: u8 = 0xB2;
/// A bitmap, then the rows that are present.
pub(crate) const OPTIONAL: u8 = 0xB3;
/// An option around another: a column of booleans, then the rows that are present.
pub(crate) const OUTER_OPTIONAL: u8 = 0xB4;
/// A column of ids, for variants that have no fields.
pub(crate) const UNIT_VARIANTS: u8 = 0xB5;
pub(crate) const ONE_VARIANT: u8 = 0xB6;
pub(crate) const VARIANTS: u8 = 0xB7;
pub(crate) const RUN_LIST: u8 = 0xB8;
pub(crate) const BLOCK_LIST: u8 = 0xB9;
/// A list whose items are each a column of one row.
pub(crate) const ROW_LIST: u8 = 0xBA;
pub(crate) const PACKED: u8 = 0xBB;
/// Laid out as bytes, with a self-describing message in each row.
pub(crate) const EMBEDDED: u8 = 0xBC;
/// An id and its name check, for rows that are all one variant with no fields.
pub(crate) const CHECKED_UNIT: u8 = 0xBD;
/// As `ONE_VARIANT`, with a name check after the id.
pub(crate) const CHECKED_ONE_VARIANT: u8 = 0xBE;
/// As `UNIT_VARIANTS`, after a bitmap of ids and a name check for each of them.
pub(crate) const CHECKED_UNITS: u8 = 0xBF;
/// A count, then that many name checks and that many entries. The next heads hold the count.
pub(crate) const LONG_CHECKED_RECORD: u8 = 0xC0;
pub(crate) const CHECKED_RECORD: u8 = 0xC1;
pub(crate) const CHECKED_RECORD_LAST: u8 = 0xDF;
/// A record that counts its name checks and its entries apart.
pub(crate) const PARTLY_CHECKED_RECORD: u8 = 0xE0;
/// As `VARIANTS`, with name checks among the ids.
pub(crate) const CHECKED_VARIANTS: u8 = 0xE1;

/// The greatest count that a record's head can hold, and so the mask of its bits.
pub(crate) const COUNT_IN_HEAD: u8 = 0x1F;

/// Whether a column of variants with this head only implies its empty payloads.
#[inline]
pub(crate) fn has_no_payloads(head: u8) -> bool {
    matches!(head, UNIT_VARIANTS | CHECKED_UNIT | CHECKED_UNITS)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Int,
    Bool,
    Float,
    Text,
    Bytes,
    Record,
    Optional,
    Variant,
    List,
    Packed,
    Embedded,
}

impl Kind {
    #[inline]
    pub(crate) fn of(head: u8) -> Option<Self> {
        Some(match head {
            ..=CONSTANT_LAST | UNSIGNED..=NARROW_LAST => Self::Int,
            FALSE | TRUE | BOOLS => Self::Bool,
            F32 | F64 => Self::Float,
            EVEN_TEXT..=EVEN_TEXT_LAST | TEXT | DICTIONARY => Self::Text,
            BYTES => Self::Bytes,
            RECORD..=RECORD_LAST | LONG_RECORD => Self::Record,
            LONG_CHECKED_RECORD..=PARTLY_CHECKED_RECORD => Self::Record,
            NONE | OPTIONAL | OUTER_OPTIONAL => Self::Optional,
            UNIT_VARIANTS | ONE_VARIANT | VARIANTS => Self::Variant,
            CHECKED_UNIT..=CHECKED_UNITS | CHECKED_VARIANTS => Self::Variant,
            RUN_LIST | BLOCK_LIST | ROW_LIST => Self::List,
            PACKED => Self::Packed,
            EMBEDDED => Self::Embedded,
            _ => return None,
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Int => "integer",
            Self::Bool => "boolean",
            Self::Float => "float",
            Self::Text => "string",
            Self::Bytes => "bytes",
            Self::Record => "record",
            Self::Optional => "option",
            Self::Variant => "variant",
            Self::List => "list",
            Self::Packed => "packed record",
            Self::Embedded => "serde value",
        }
    }
}
