//! Decodes any message to a [`Value`], with ids standing for names or with a schema to give them,
//! and writes one back.

mod packed;
mod read;
mod shapes;
mod tagged;
pub(crate) mod write;

use alloc::vec::Vec;

use self::read::read_values;
use crate::columns::{ColumnHead, Source};
use crate::schema::{Schema, Type};
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::list::OneByOne;
use crate::wire::header::{self, Mode};
use crate::{Options, Result, Value};

impl Schema {
    /// Reads a schema-mode message of this type as a [`Value`] with names.
    ///
    /// Structs, tuples and enums look as serde would show them, and a list of `u8` is bytes. The
    /// value shows what is stored: a field that the message lacks is left out, and an id that the
    /// schema lacks stays an integer. A value that does not fit the schema is an error.
    ///
    /// ```
    /// #[derive(surp::Encode)]
    /// enum Shape {
    ///     Dot,
    ///     Circle { radius: u32 },
    /// }
    ///
    /// let shapes = [Shape::Dot, Shape::Circle { radius: 2 }];
    /// let value = surp::Schema::of::<[Shape]>().decode(&surp::encode(&shapes)?)?;
    ///
    /// assert_eq!(value.to_string(), r#"["Dot", {"Circle": {"radius": 2}}]"#);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn decode(&self, bytes: &[u8]) -> Result<Value> {
        Options::new().decode_with_schema(self, bytes)
    }
}

impl Options {
    /// Like [`Schema::decode`], with these limits. Each name handed out counts against
    /// [`max_alloc`](Self::max_alloc).
    ///
    /// ```
    /// let (schema, bytes) = (surp::Schema::of::<[u16]>(), surp::encode(&[7u16; 1000])?);
    /// let error = surp::Options::new().max_alloc(100).decode_with_schema(&schema, &bytes).unwrap_err();
    /// assert_eq!(error.kind(), surp::ErrorKind::MemoryLimit);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn decode_with_schema(&self, schema: &Schema, bytes: &[u8]) -> Result<Value> {
        self.read_message(header::open_whole(bytes, Mode::Schema)?, |source| {
            read_one_value(source.head()?, Some(schema.root()), source)
        })
    }

    /// For a message that holds a list of the schema's type.
    #[inline]
    #[cfg(feature = "file")]
    pub(crate) fn decode_list_with_schema(
        &self,
        schema: &Schema,
        bytes: &[u8],
    ) -> Result<Vec<Value>> {
        self.read_message(header::open_whole(bytes, Mode::Schema)?, |source| {
            read::read_list(source.column(1)?, schema.root(), source)
        })
    }
}

#[inline]
fn read_one_value(head: u8, ty: Option<Type<'_>>, source: &mut Source<'_>) -> Result<Value> {
    read_values(ColumnHead::new(head, 1), ty, source).map(|mut values| values.swap_remove(0))
}

/// Reads a column of any kind.
pub struct Trees(Vec<Value>);

impl<'de> ReadColumn<'de> for Trees {
    #[inline]
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        read_values(column, None, source).map(|values| self.0 = values)
    }
}

/// A record is a map from ids to values. A variant with no fields is its id, and any other is a
/// map from its id to its record. A packed struct is the list of its numbers.
impl<'de> Decode<'de> for Value {
    type ColumnReader = Trees;
    type ListReader = OneByOne;

    #[inline]
    fn column_reader() -> Self::ColumnReader {
        Trees(Vec::new())
    }

    #[inline]
    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        read_one_value(head, None, source)
    }

    #[inline]
    fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) -> Self {
        core::mem::take(&mut reader.0[row])
    }
}
