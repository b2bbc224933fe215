//! Writes a [`Value`] as a message of a schema's type: first as checked rows, then as columns.

mod lists;
mod names;
mod packed;
mod records;
mod scalars;
mod untyped;

use alloc::boxed::Box;
use alloc::vec::Vec;

use self::names::Names;
use crate::columns::Writer;
use crate::dynamic::rows::{Row, write_rows};
use crate::schema::{Kind, Schema, Type};
use crate::self_describing::ser::Encoder;
use crate::wire::limits::{self, Nesting};
use crate::wire::stack::own_frame;
use crate::{Options, Result, Value};

impl Schema {
    /// Writes a [`Value`] as a schema-mode message of this type: the inverse of
    /// [`decode`](Self::decode).
    ///
    /// Each value is checked against its type, but a type's own code does not run, so a checked
    /// type may still refuse what is written. A field with a default may be left out, as may an
    /// option. Fields and variants that the schema lacks are given by an integer id, and written as
    /// they are; see [`Options::tag_unknown`].
    ///
    /// What JSON makes of the same data is taken too: any number for a float, `"NaN"` and
    /// `"Infinity"`, base64 for bytes, and keys of any type as strings.
    ///
    /// ```
    /// #[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
    /// struct Player {
    ///     level: u8,
    ///     speed: f32,
    /// }
    ///
    /// let schema = surp::Schema::of::<Player>();
    /// let bytes = schema.encode(&surp::text::parse("{speed: 2; level: 7}")?)?;
    /// assert_eq!(surp::decode::<Player>(&bytes)?, Player { level: 7, speed: 2.0 });
    ///
    /// let error = schema.encode(&surp::text::parse("{levle: 7}")?).unwrap_err();
    /// assert_eq!(error.message(), "unknown field `levle`; did you mean `level`?");
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn encode(&self, value: &Value) -> Result<Vec<u8>> {
        Options::new().encode_with_schema(self, value)
    }
}

impl Options {
    /// Like [`Schema::encode`], with these options.
    ///
    /// ```
    /// let (schema, words) = (surp::Schema::of::<[String]>(), vec!["again"; 100].into());
    /// assert!(surp::Options::new().dedup(true).encode_with_schema(&schema, &words)?.len() < 30);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn encode_with_schema(&self, schema: &Schema, value: &Value) -> Result<Vec<u8>> {
        let (row, memory) = row_of(value, schema, self, 0)?;
        let write = |charged| {
            let mut writer = Writer::new(Vec::new(), self);
            writer.charge(charged);
            writer.message(|writer| write_rows(&[&row], writer)).map(|()| writer.out)
        };
        // Only a message of long, constant columns needs padding for a reader's budget to cover it.
        let message = write(0)?;
        if message.len() >= limits::least_message_len(memory) { Ok(message) } else { write(memory) }
    }
}

/// `value` as a row that lies `depth` containers down, and about what it takes in a reader.
#[inline]
pub(crate) fn row_of<'v>(
    value: &'v Value,
    schema: &'v Schema,
    options: &Options,
    depth: usize,
) -> Result<(Row<'v>, usize)> {
    let mut nesting = Nesting::for_columns(options);
    nesting.depth = depth;
    let mut builder = RowBuilder { options: *options, nesting, names: Names::default(), memory: 0 };
    builder.row(value, schema.root()).map(|row| (row, builder.memory))
}

struct RowBuilder<'s> {
    options: Options,
    nesting: Nesting,
    names: Names<'s>,
    /// What the values so far take as a tree.
    memory: usize,
}

impl<'s: 'v, 'v> RowBuilder<'s> {
    #[inline]
    fn row(&mut self, value: &'v Value, ty: Type<'s>) -> Result<Row<'v>> {
        self.memory += size_of::<Value>();
        match ty.kind()? {
            Kind::Option(inner) => self.option(value, inner),
            Kind::Tuple(_) | Kind::Struct(_) => self.record(value, ty),
            Kind::Enum(variants) => self.variant(value, ty, variants),
            Kind::List(item) | Kind::Array(item, _) | Kind::Set(item) | Kind::Map(item) => {
                self.list(value, ty, item)
            }
            Kind::Packed(_) => self.packed(value, ty),
            Kind::Serde => self.embedded(value),
            _ => scalars::scalar(value, ty),
        }
    }

    #[inline]
    fn option(&mut self, value: &'v Value, inner: Type<'s>) -> Result<Row<'v>> {
        self.nesting.enter_wrapper()?;
        let row = match value {
            Value::Null => None,
            Value::Some(value) => Some(self.row(value, inner)?),
            value => Some(self.row(value, inner)?),
        };
        self.nesting.leave_wrapper();
        Ok(match inner.kind()? {
            Kind::Option(_) => Row::Outer(row.map(Box::new)),
            _ => row.unwrap_or(Row::None),
        })
    }

    #[inline]
    fn embedded(&mut self, value: &Value) -> Result<Row<'static>> {
        own_frame(move || {
            let message = Encoder::new(self.options).nested(value, self.nesting)?;
            Ok(Row::Embedded(message.into()))
        })
    }
}
