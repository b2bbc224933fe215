//! The arrays themselves.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::bits::Bits;
use crate::Result;
use crate::columns::Source;
use crate::columns::heads::BLOCK;
use crate::wire::limits;

/// What adding placeholders to an array costs at least, in bytes of the budget. One byte of a
/// message can call for one in each of many fields, and only the budget bounds that work.
const LEAST_COST: usize = 32;

/// The rows of one column, in buffers that are laid out as Arrow's are.
///
/// Row `i` of text or lists is `offsets[i]..offsets[i + 1]`. The arrays inside a record or an
/// option have a row for each of its rows. Where that is `None`, or the field is not stored, they
/// hold a *placeholder*: zero, an empty list and so on, which is never written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "a number's variant is named by its type")]
pub enum Array {
    /// So many placeholders, of a column that no message has stored.
    Empty(usize),
    Bool(Bits),
    /// Bytes are a list of these.
    U8(Vec<u8>),
    U16(Vec<u16>),
    /// A `char` is one too.
    U32(Vec<u32>),
    U64(Vec<u64>),
    U128(Vec<u128>),
    I8(Vec<i8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    I128(Vec<i128>),
    F32(Vec<f32>),
    F64(Vec<f64>),
    /// Strings.
    Text {
        offsets: Vec<i64>,
        text: String,
    },
    /// `#[surp(serde)]` fields, each a whole self-describing message.
    Serde {
        offsets: Vec<i64>,
        messages: Vec<u8>,
    },
    /// Lists, arrays, sets and maps, with the items of all rows together.
    List {
        offsets: Vec<i64>,
        items: Box<Array>,
    },
    /// Options. A set bit is `Some`.
    Option {
        validity: Bits,
        values: Box<Array>,
    },
    /// Structs and tuples, with their fields in order of id.
    Record {
        len: usize,
        fields: Vec<Field>,
    },
    /// `#[surp(packed)]` structs. Without a schema, each stretch of like numbers is one list.
    Packed {
        len: usize,
        fields: Vec<Field>,
    },
    /// Enums. Row `i` is row `offsets[i]` of the payload with the id `ids[i]`. The payloads are
    /// records, in order of id, and only variants that occur have one.
    Enum {
        ids: Vec<u32>,
        offsets: Vec<i64>,
        payloads: Vec<Field>,
    },
}

/// A field of a record, or the payload of a variant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its id.
    pub id: u32,
    /// Its rows.
    pub values: Array,
    /// Which rows have this field, unless all do. A typed reader gives the others its default.
    pub stored: Option<Bits>,
}

impl Field {
    /// A field that every row has.
    #[inline]
    pub fn new(id: u32, values: Array) -> Self {
        Self { id, values, stored: None }
    }
}

/// Runs `$numbers` on the vector of an array of numbers, or else goes on to the other arms.
macro_rules! match_numbers {
    ($array:expr, $values:ident => $numbers:expr, $($others:tt)*) => {
        match_numbers!(@ $array, $values, $numbers, [U8 U16 U32 U64 U128 I8 I16 I32 I64 I128 F32 F64], $($others)*)
    };
    (@ $array:expr, $values:ident, $numbers:expr, [$($variant:ident)*], $($others:tt)*) => {
        match $array { $(Array::$variant($values) => $numbers,)* $($others)* }
    };
}

impl Array {
    /// How many rows there are.
    #[inline]
    pub fn len(&self) -> usize {
        match_numbers! { self, values => values.len(),
            Self::Empty(len) | Self::Record { len, .. } | Self::Packed { len, .. } => *len,
            Self::Bool(bits) | Self::Option { validity: bits, .. } => bits.len(),
            Self::Text { offsets, .. } | Self::Serde { offsets, .. } | Self::List { offsets, .. } => offsets.len().saturating_sub(1),
            Self::Enum { ids, .. } => ids.len(),
        }
    }

    /// Whether there are no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The field of a record, or the payload of an enum, that has this id.
    #[inline]
    pub fn field(&self, id: u32) -> Option<&Self> {
        let (Self::Record { fields, .. }
        | Self::Packed { fields, .. }
        | Self::Enum { payloads: fields, .. }) = self
        else {
            return None;
        };
        fields.binary_search_by_key(&id, |field| field.id).ok().map(|index| &fields[index].values)
    }

    /// Moves the last rows to the places that are `present`, with placeholders between them.
    #[inline]
    pub(super) fn spread(&mut self, present: &[bool], source: &mut Source<'_>) -> Result<()> {
        source.nesting.check_stack()?;
        let added = present.iter().filter(|&&is_present| !is_present).count();
        if added == 0 {
            return Ok(());
        }
        source.budget.spend(added.max(LEAST_COST))?;
        match_numbers! { self, values => spread_values(values, present, added, source),
            Self::Empty(len) => {
                *len += added;
                Ok(())
            }
            Self::Bool(bits) => {
                bits.spread(present, added);
                Ok(())
            }
            Self::Text { offsets, .. } | Self::Serde { offsets, .. } | Self::List { offsets, .. } => {
                let first = offsets.len() + added - present.len();
                spread_values(offsets, present, added, source)?;
                (first..offsets.len()).for_each(|row| offsets[row] = offsets[row].max(offsets[row - 1]));
                Ok(())
            }
            Self::Option { validity, values } => {
                validity.spread(present, added);
                values.spread(present, source)
            }
            Self::Record { len, fields } | Self::Packed { len, fields } => {
                *len += added;
                fields.iter_mut().try_for_each(|field| {
                    field.stored.iter_mut().for_each(|stored| stored.spread(present, added));
                    field.values.spread(present, source)
                })
            }
            Self::Enum { ids, offsets, .. } => spread_values(ids, present, added, source).and_then(|()| spread_values(offsets, present, added, source)),
        }
    }

    /// Appends `count` placeholders.
    #[inline]
    pub(super) fn pad(&mut self, count: usize, source: &mut Source<'_>) -> Result<()> {
        (0..count)
            .step_by(BLOCK)
            .try_for_each(|done| self.spread(&[false; BLOCK][..BLOCK.min(count - done)], source))
    }

    /// Makes room to grow to `percent` of the present size, if there is room to be had.
    #[inline]
    pub(super) fn reserve(&mut self, percent: usize) {
        let more = |len: usize| (len.saturating_mul(percent) / 100).saturating_sub(len);
        match_numbers! { self, values => _ = values.try_reserve_exact(more(values.len())),
            Self::Text { offsets, text } => _ = (offsets.try_reserve_exact(more(offsets.len())), text.try_reserve_exact(more(text.len()))),
            Self::Record { fields, .. } => fields.iter_mut().for_each(|field| field.values.reserve(percent)),
            _ => {}
        }
    }
}

fn spread_values<T: Copy + Default>(
    values: &mut Vec<T>,
    present: &[bool],
    added: usize,
    source: &mut Source<'_>,
) -> Result<()> {
    let mut from = values.len();
    grow(values, added, source)?;
    values.resize(from + added, T::default());
    let first = values.len() - present.len();
    for (row, &is_present) in present.iter().enumerate().rev() {
        from -= usize::from(is_present);
        values[first + row] = if is_present { values[from] } else { T::default() };
    }
    Ok(())
}

/// Pays for `more` values, and makes room for them.
pub(super) fn grow<T>(values: &mut Vec<T>, more: usize, source: &mut Source<'_>) -> Result<()> {
    source.budget.spend_on::<T>(more)?;
    limits::grow(values, more)
}
