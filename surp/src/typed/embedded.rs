//! `#[surp(serde)]` fields: a self-describing message in each row, within the outer limits.

use alloc::vec::Vec;
use core::marker::PhantomData;

use serde_core::de::{Deserializer, Visitor};
use serde_core::{Deserialize, Serialize};

use super::decode::{Decode, ReadColumn};
use super::describe::Layout;
use super::encode::Encode;
use crate::columns::heads::{self, Kind};
use crate::columns::{ColumnHead, Source, Spans, Writer, gather_leaf, write_spans};
use crate::self_describing::de::Decoder;
use crate::self_describing::ser::Encoder;
use crate::typed::list::{InBlocks, OneByOne};
use crate::typed::stage::{References, WriteColumn};
use crate::wire::header::{self, Mode};
use crate::{Error, ErrorKind, Options, Result};

/// A serde value, written.
pub struct Message(Vec<u8>);

impl Message {
    /// Writes `value` with the options and the depth of `writer`.
    pub fn new<T: Serialize + ?Sized>(value: &T, writer: &Writer) -> Result<Self> {
        Encoder::new(writer.options).nested(value, writer.nesting).map(Self)
    }
}

impl Encode for Message {
    type ColumnStage<'a> = References<'a, Self>;
    type ListWriter = InBlocks;

    fn column_layout() -> Layout {
        Layout::Embedded
    }

    fn encode_one(&self, writer: &mut Writer) -> Result<()> {
        write_spans(heads::EMBEDDED, &[&self.0], &mut writer.out);
        Ok(())
    }
}

impl WriteColumn for Message {
    fn write_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
        gather_leaf(
            rows,
            |&row| &row.0[..],
            |rows| write_spans(heads::EMBEDDED, rows, &mut writer.out),
        );
        Ok(())
    }
}

/// A serde value still to be read, or `None` for a field that is not in the data.
#[derive(Clone, Copy)]
pub struct MessageRef<'de>(pub(crate) Option<&'de [u8]>);

impl<'de> MessageRef<'de> {
    /// Reads the value with what is left of the limits of `source`.
    pub fn parse<T: Deserialize<'de>>(self, source: &mut Source<'de>) -> Result<T> {
        let Some(bytes) = self.0 else { return T::deserialize(MissingField) };
        let start = bytes.as_ptr().addr().wrapping_sub(source.input.data.as_ptr().addr()) as u64;
        read_nested(bytes, source)
            .map_err(|error| error.map_offset(|offset| start.checked_add(offset)))
    }
}

fn read_nested<'de, T: Deserialize<'de>>(bytes: &'de [u8], source: &mut Source<'de>) -> Result<T> {
    let input = header::open_whole(bytes, Mode::SelfDescribing)
        .map_err(|_| Error::malformed("a serde field does not hold one whole message", 0))?;
    let mut decoder = Decoder::new(input, &Options::new());
    (decoder.nesting, decoder.budget) = (source.nesting, source.budget);
    decoder.read_table()?;
    let value = decoder.value(PhantomData)?;
    decoder.end()?;
    source.budget = decoder.budget;
    Ok(value)
}

/// Gives `None` to an option, as serde does for a missing field, and refuses all else.
struct MissingField;

impl<'de> Deserializer<'de> for MissingField {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Error::new(ErrorKind::MissingField, "missing field"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_none()
    }

    serde_core::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// Reads a column of messages. It has no rows where the field is not in the data.
#[derive(Default)]
pub struct Messages<'de>(Vec<&'de [u8]>);

impl<'de> ReadColumn<'de> for Messages<'de> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.0.clear();
        if column.head() == heads::ABSENT {
            return Ok(());
        }
        let column = source.expect(column, &[Kind::Embedded], "a serde value")?;
        Spans::parse(&mut source.input, column.head(), column.total())?.split(
            column,
            source,
            &mut self.0,
        )
    }
}

impl<'de> Decode<'de> for MessageRef<'de> {
    type ColumnReader = Messages<'de>;
    type ListReader = OneByOne;

    fn column_reader() -> Self::ColumnReader {
        Messages::default()
    }

    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        let mut reader = Messages::default();
        reader.open(ColumnHead::new(head, 1), source).map(|()| Self(reader.0.pop()))
    }

    fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) -> Self {
        Self(reader.0.get(row).copied())
    }
}
