//! Lays the numbers of a packed struct end to end.

use alloc::vec::Vec;

use super::RowBuilder;
use super::lists::Items;
use super::records::Shape;
use super::scalars::{float32, float64, integer};
use crate::columns::{Wide, heads, write_packed_head};
use crate::dynamic::rows::Row;
use crate::schema::{Kind, Type};
use crate::wire::stack::own_frame;
use crate::{Error, ErrorKind, Result, Value};

/// A packed row in the making.
#[derive(Default)]
pub(super) struct Numbers {
    /// The head and the count of each stretch of like numbers.
    stretches: Vec<(u8, usize)>,
    bytes: Vec<u8>,
}

impl Numbers {
    #[inline]
    pub(super) fn push(&mut self, value: &Value, kind: Kind<'_>) -> Result<()> {
        match kind {
            Kind::F32 => self.append(heads::F32, &float32(value)?.to_le_bytes()),
            Kind::F64 => self.append(heads::F64, &float64(value, "f64")?.to_le_bytes()),
            Kind::Int { signed, bits } => {
                let bytes = match integer(value, signed, bits)? {
                    Wide::Int(value) => value.to_le_bytes(),
                    Wide::Big(value) => value.to_le_bytes(),
                };
                let (first, len) = (if signed { heads::SIGNED } else { heads::UNSIGNED }, bits / 8);
                self.append(first + len - 1, &bytes[..len.into()]);
            }
            _ => return Err(not_numbers()),
        }
        Ok(())
    }

    #[inline]
    fn append(&mut self, head: u8, number: &[u8]) {
        self.bytes.extend_from_slice(number);
        match self.stretches.last_mut() {
            Some((last, count)) if *last == head => *count += 1,
            _ => self.stretches.push((head, 1)),
        }
    }

    #[inline]
    pub(super) fn into_row(self) -> Result<Row<'static>> {
        if self.bytes.is_empty() {
            return Err(not_numbers());
        }
        let mut layout = Vec::new();
        write_packed_head(&self.stretches, &mut layout);
        layout.remove(0);
        Ok(Row::Packed { layout: layout.into(), row: self.bytes.into() })
    }
}

impl<'s> RowBuilder<'s> {
    #[inline]
    pub(super) fn packed(&mut self, value: &Value, ty: Type<'s>) -> Result<Row<'static>> {
        own_frame(move || {
            let mut numbers = Numbers::default();
            self.pack(value, ty, &mut numbers).and_then(|()| numbers.into_row())
        })
    }

    /// Stored, all this is one flat row, so it counts as wrappers and not as containers.
    #[inline]
    fn pack(&mut self, value: &Value, ty: Type<'s>, numbers: &mut Numbers) -> Result<()> {
        self.nesting.enter_wrapper()?;
        match ty.kind()? {
            Kind::Packed(fields) => {
                let members = self.members(value, Shape::of(ty)?)?;
                if !members.iter().map(|it| it.id).eq(fields.iter().map(|it| it.id())) {
                    let message = "a packed struct takes just the fields that its schema has";
                    return Err(Error::new(ErrorKind::UnknownField, message));
                }
                for (member, field) in members.iter().zip(fields.iter()) {
                    self.pack(member.value, field.ty(), numbers).map_err(|it| member.blame(it))?;
                }
            }
            Kind::Array(item, _) => match Items::of(value, ty, item)? {
                Items::Bytes(bytes) => {
                    bytes.chunks(1).for_each(|it| numbers.append(heads::UNSIGNED, it))
                }
                Items::Values(values) => {
                    values.iter().enumerate().try_for_each(|(index, value)| {
                        self.pack(value, item, numbers).map_err(|error| error.in_item(index))
                    })?
                }
            },
            kind => numbers.push(value, kind)?,
        }
        self.nesting.leave_wrapper();
        Ok(())
    }
}

#[inline]
fn not_numbers() -> Error {
    Error::new(ErrorKind::InvalidValue, "a packed struct must hold numbers, and nothing else")
}
