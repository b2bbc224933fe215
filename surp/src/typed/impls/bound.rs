//! `Bound`, written as the derive would write an enum of `Unbounded`, `Included(T)` and `Excluded(T)`.

use core::ops::Bound::{self, Excluded, Included, Unbounded};

use super::result::{Newtype, definition, only_field, read_payload, variant};
use crate::Result;
use crate::columns::{Named, Source, Writer};
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::describe::{Label, Layout};
use crate::typed::encode::Encode;
use crate::typed::list::{InBlocks, OneByOne};
use crate::typed::stage::{References, WriteColumn};
use crate::typed::variant::{Cases, Payload, Payloads, Variants, begin_variant, other_variant};

const CASES: &Cases = &Cases {
    labels: &[
        Label { id: 0, name: "Unbounded" },
        Label { id: 1, name: "Included" },
        Label { id: 2, name: "Excluded" },
    ],
    is_unit: &[true, false, false],
    other: None,
    checks: &[],
};

macro_rules! layout {
    ($describe:ident) => {{
        let definition = &const {
            definition(
                "Bound",
                &const {
                    [
                        variant(0, "Unbounded", &[]),
                        variant(1, "Included", &const { only_field(T::$describe) }),
                        variant(2, "Excluded", &const { only_field(T::$describe) }),
                    ]
                },
            )
        };
        Layout::Named(definition, core::any::type_name::<Self>())
    }};
}

fn id<T>(bound: &Bound<T>) -> u32 {
    match bound {
        Unbounded => 0,
        Included(_) => 1,
        Excluded(_) => 2,
    }
}

impl<T: Encode> Encode for Bound<T> {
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
        <(T,)>::take_heads(allowed)
    }

    fn encode_one(&self, writer: &mut Writer) -> Result<()> {
        let (Included(end) | Excluded(end)) = self else {
            return writer.unit_variant(CASES.tag(0));
        };
        writer.begin_variant(CASES.tag(id(self)));
        (end,).encode_one(writer).map_err(|error| CASES.in_variant(id(self) as usize, error))
    }
}

impl<T: Encode> WriteColumn for Bound<T> {
    fn write_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
        writer.variants(rows, CASES, id, |_, rows, writer| {
            writer.mapped(rows, |row, _| match row {
                Included(end) | Excluded(end) => Ok((end,)),
                Unbounded => other_variant(),
            })
        })
    }
}

/// The readers of both payloads.
pub struct Ends<'de, T: Decode<'de>>([Newtype<'de, T>; 2]);

impl<'de, T: Decode<'de>> Payloads<'de> for Ends<'de, T> {
    const CASES: &'static Cases = CASES;

    fn new() -> Self {
        Self([Payload::NEW, Payload::NEW])
    }

    fn get(&mut self, position: usize) -> Option<&mut dyn ReadColumn<'de>> {
        Some(&mut self.0[position.checked_sub(1)?])
    }
}

impl<'de, T: Decode<'de>> Decode<'de> for Bound<T> {
    type ColumnReader = Variants<'de, Ends<'de, T>>;
    type ListReader = OneByOne;

    fn member_layout() -> Layout {
        layout!(member_layout)
    }

    fn column_reader() -> Self::ColumnReader {
        Variants::new()
    }

    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        let (position @ 1.., head) = begin_variant(CASES, head, source)? else {
            return Ok(Unbounded);
        };
        let (end,) =
            Decode::decode_one(head, source).map_err(|error| CASES.in_variant(position, error))?;
        Ok(if position == 1 { Included(end) } else { Excluded(end) })
    }

    fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
        match reader.position(row) {
            0 => Unbounded,
            1 => Included(read_payload(&mut reader.payloads.0[0], source)),
            _ => Excluded(read_payload(&mut reader.payloads.0[1], source)),
        }
    }
}
