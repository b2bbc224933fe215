//! What only the records can tell of a column: the scale of its decimals, and its times' offsets.

use std::collections::HashMap;

use arrow_buffer::NullBuffer;
use arrow_schema::{DECIMAL128_MAX_PRECISION, DataType};
use surp::arrays::{Array, Bits};

use super::buffers::unless;
use super::node::{Layout, Member, Node, Place};
use crate::offset::Offset;
use crate::types::is_valid;

#[derive(Default)]
pub(crate) struct Survey(HashMap<Place, Findings>);

#[derive(Clone, Copy, Default)]
struct Findings {
    /// The most digits that a decimal has after the point, and before it.
    scale: u8,
    whole_digits: u8,
    offset: Option<Offset>,
}

impl Findings {
    fn add(&mut self, other: Self) {
        self.scale = self.scale.max(other.scale);
        self.whole_digits = self.whole_digits.max(other.whole_digits);
        self.offset = self.offset.into_iter().chain(other.offset).reduce(Offset::common);
    }
}

impl Survey {
    /// The widest decimal that every engine has. Where digits must go, they are those at the end of
    /// a fraction, which may be zeros.
    pub(super) fn decimal_type(&self, place: &Place) -> DataType {
        let Findings { scale, whole_digits, .. } = self.0.get(place).copied().unwrap_or_default();
        let scale = scale.min(DECIMAL128_MAX_PRECISION.saturating_sub(whole_digits));
        DataType::Decimal128(DECIMAL128_MAX_PRECISION, scale as i8)
    }

    pub(super) fn offset(&self, place: &Place) -> Offset {
        self.0.get(place).and_then(|findings| findings.offset).unwrap_or(Offset::UTC)
    }

    /// Looks at the rows of `array` that are not among `nulls`.
    pub(super) fn take_in(&mut self, node: &Node, array: &Array, nulls: Option<&NullBuffer>) {
        match (&node.layout, array) {
            _ if !node.is_surveyed => {}
            (_, Array::Option { validity, values }) => {
                self.take_in(node, values, unless(nulls, validity.clone()).as_ref())
            }
            (Layout::Known { place, .. }, _) => {
                self.0.entry(place.clone()).or_default().add(findings(array, nulls))
            }
            (Layout::List(item), Array::List { items, .. }) => self.take_in(item, items, None),
            (Layout::Newtype(only), _) => {
                self.take_in_members(std::slice::from_ref(only), array, nulls)
            }
            (Layout::Record(members), _) => self.take_in_members(members, array, nulls),
            // A payload has rows only for its own variant.
            (Layout::Enum { payloads, .. }, _) => self.take_in_members(payloads, array, None),
            _ => {}
        }
    }

    fn take_in_members(&mut self, members: &[Member], array: &Array, nulls: Option<&NullBuffer>) {
        let (Array::Record { fields, .. } | Array::Enum { payloads: fields, .. }) = array else {
            return;
        };
        for member in members.iter().filter(|member| member.node.is_surveyed) {
            if let Ok(index) = fields.binary_search_by_key(&member.id, |field| field.id) {
                let absent = |stored: Bits| unless(nulls, stored);
                let nulls = fields[index].stored.clone().map_or_else(|| nulls.cloned(), absent);
                self.take_in(&member.node, &fields[index].values, nulls.as_ref());
            }
        }
    }
}

fn findings(parts: &Array, nulls: Option<&NullBuffer>) -> Findings {
    let mut found = Findings::default();
    match [0, 1, 2].map(|id| parts.field(id)) {
        // The placeholder of a null is zero, which asks for no digits.
        [Some(Array::I128(digits)), Some(Array::U8(scales)), _] => {
            let mut largest = [0; 1 << u8::BITS];
            for (digits, &scale) in digits.iter().zip(scales) {
                found.scale = found.scale.max(scale);
                let largest = &mut largest[usize::from(scale)];
                *largest = digits.unsigned_abs().max(*largest);
            }
            let whole_digits = |(scale, largest): (u8, u128)| {
                Some((largest.checked_ilog10()? as u8 + 1).saturating_sub(scale))
            };
            found.whole_digits =
                (0..=u8::MAX).zip(largest).filter_map(whole_digits).max().unwrap_or(0);
        }
        [_, _, Some(Array::I32(offsets))] => {
            let present = offsets.iter().enumerate().filter(|&(row, _)| is_valid(nulls, row));
            found.offset =
                present.map(|(_, &seconds)| Offset::Fixed(seconds)).reduce(Offset::common);
        }
        // An older version of the field had no offset, and reads as UTC.
        _ => found.offset = (0..parts.len()).any(|row| is_valid(nulls, row)).then_some(Offset::UTC),
    }
    found
}
