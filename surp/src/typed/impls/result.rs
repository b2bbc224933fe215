//! `Result`, written as the derive would write an enum of `Ok(T)` and `Err(E)`.

use core::result::Result as Either;

use super::tuples::TupleFields;
use crate::Result;
use crate::columns::{Entries, Named, Names, Source, Writer, in_field};
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::describe::{Body, Definition, Describe, Field, Label, Layout, Members, Variant};
use crate::typed::encode::{Encode, write_field};
use crate::typed::held::{Held, Holder};
use crate::typed::list::{InBlocks, OneByOne};
use crate::typed::stage::{References, WriteColumn};
use crate::typed::variant::{
    Cases, Payload, Payloads, Variants, begin_variant, other_variant, reuse_variant,
};

const CASES: &Cases = &Cases {
    labels: &[Label { id: 0, name: "Ok" }, Label { id: 1, name: "Err" }],
    is_unit: &[false; 2],
    other: None,
    checks: &[],
};

pub(super) const fn only_field(layout: Describe) -> [Field; 1] {
    [Field { label: Label { id: 0, name: "0" }, layout, default: None }]
}

pub(super) const fn variant(id: u32, name: &'static str, fields: &'static [Field]) -> Variant {
    Variant {
        label: Label { id, name },
        fields: Members { items: fields, has_ids: false, reserved: &[], checks: &[] },
        is_other: false,
    }
}

pub(super) const fn definition(name: &'static str, variants: &'static [Variant]) -> Definition {
    Definition {
        name,
        site: "core",
        body: Body::Enum(Members { items: variants, has_ids: false, reserved: &[], checks: &[] }),
    }
}

macro_rules! layout {
    ($describe:ident) => {{
        let definition = &const {
            definition(
                "Result",
                &const {
                    [
                        variant(0, "Ok", &const { only_field(T::$describe) }),
                        variant(1, "Err", &const { only_field(E::$describe) }),
                    ]
                },
            )
        };
        Layout::Named(definition, core::any::type_name::<Self>())
    }};
}

impl<T: Encode, E: Encode> Encode for Either<T, E> {
    type ColumnStage<'a>
        = References<'a, Self>
    where
        Self: 'a;
    type ListWriter = InBlocks;

    fn column_layout() -> Layout {
        layout!(column_layout)
    }

    #[inline]
    fn take_heads(allowed: usize) -> Option<usize> {
        <(T, E)>::take_heads(allowed)
    }

    fn encode_one(&self, writer: &mut Writer) -> Result<()> {
        writer.begin_variant(CASES.tag(self.is_err().into()));
        match self {
            Ok(value) => (value,).encode_one(writer),
            Err(error) => (error,).encode_one(writer),
        }
        .map_err(|error| CASES.in_variant(self.is_err().into(), error))
    }

    #[inline]
    fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
        let payload = holder.variant(column, CASES, self.is_err().into());
        match self {
            Ok(value) => (value,).hold(payload, holder),
            Err(error) => (error,).hold(payload, holder),
        }
        .map_err(|error| CASES.in_variant(self.is_err().into(), error))
    }
}

impl<T: Encode, E: Encode> WriteColumn for Either<T, E> {
    fn write_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
        writer.variants(
            rows,
            CASES,
            |row| row.is_err().into(),
            |position, rows, writer| {
                writer.begin_record(1)?;
                match position {
                    0 => write_field(
                        rows,
                        |row| row.as_ref().unwrap_or_else(|_| other_variant()),
                        writer,
                    ),
                    _ => write_field(
                        rows,
                        |row| row.as_ref().err().unwrap_or_else(|| other_variant()),
                        writer,
                    ),
                }
                .map_err(|error| in_field(error, "0"))?;
                writer.end_record()
            },
        )
    }
}

pub(super) type Newtype<'de, T> = Payload<TupleFields<(T,), (<T as Decode<'de>>::ColumnReader,)>>;

/// The readers of both payloads.
pub struct Outcomes<'de, T: Decode<'de>, E: Decode<'de>>(Newtype<'de, T>, Newtype<'de, E>);

impl<'de, T: Decode<'de>, E: Decode<'de>> Payloads<'de> for Outcomes<'de, T, E> {
    const CASES: &'static Cases = CASES;

    fn new() -> Self {
        Self(Payload::NEW, Payload::NEW)
    }

    fn get(&mut self, position: usize) -> Option<&mut dyn ReadColumn<'de>> {
        Some(if position == 0 { &mut self.0 } else { &mut self.1 })
    }
}

pub(super) fn read_payload<'de, T: Decode<'de>>(
    payload: &mut Newtype<'de, T>,
    source: &mut Source<'de>,
) -> T {
    let (fields, row) = payload.next_row();
    T::read_row(&mut fields.0.0, row, source)
}

fn read_payload_into<'de, T: Decode<'de>>(
    value: &mut T,
    payload: &mut Newtype<'de, T>,
    source: &mut Source<'de>,
) {
    let (fields, row) = payload.next_row();
    value.read_row_into(&mut fields.0.0, row, source);
}

impl<'de, T: Decode<'de>, E: Decode<'de>> Decode<'de> for Either<T, E> {
    type ColumnReader = Variants<'de, Outcomes<'de, T, E>>;
    type ListReader = OneByOne;

    fn member_layout() -> Layout {
        layout!(member_layout)
    }

    fn column_reader() -> Self::ColumnReader {
        Variants::new()
    }

    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        let (position, head) = begin_variant(CASES, head, source)?;
        match position {
            0 => Decode::decode_one(head, source).map(|(value,)| Ok(value)),
            _ => Decode::decode_one(head, source).map(|(error,)| Err(error)),
        }
        .map_err(|error| CASES.in_variant(position, error))
    }

    fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
        match reader.position(row) {
            0 => Ok(read_payload(&mut reader.payloads.0, source)),
            _ => Err(read_payload(&mut reader.payloads.1, source)),
        }
    }

    fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
        let position = self.is_err().into();
        let Some(head) = reuse_variant(CASES, position, head, source)? else {
            return Self::decode_one(head, source).map(|result| *self = result);
        };
        let in_variant = |error| CASES.in_variant(position, error);
        let mut entries = Entries::begin(head, Names::NONE, source).map_err(in_variant)?;
        let label = Label { id: 0, name: "0" };
        let field = match self {
            Ok(value) => entries.field_into(label, value, source),
            Err(error) => entries.field_into(label, error, source),
        };
        field.and_then(|()| entries.end(source)).map_err(in_variant)
    }

    fn read_row_into(
        &mut self,
        reader: &mut Self::ColumnReader,
        row: usize,
        source: &mut Source<'de>,
    ) {
        match (reader.position(row), self) {
            (0, Ok(value)) => read_payload_into(value, &mut reader.payloads.0, source),
            (1, Err(error)) => read_payload_into(error, &mut reader.payloads.1, source),
            (_, result) => *result = Self::read_row(reader, row, source),
        }
    }
}
