//! Reads and writes schema mode as columns, with no Rust type.
//!
//! This is for tools that learn a message's shape at run time, and for analysis: a column that is
//! not asked for is jumped over, and one that is goes straight to a buffer.
//!
//! ```
//! use surp::arrays::{Array, Codec};
//!
//! #[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
//! struct Sale {
//!     note: String,
//!     cents: u32,
//! }
//!
//! let sales = [150, 225].map(|cents| Sale { note: "cash".into(), cents });
//! let (bytes, schema) = (surp::encode(&sales)?, surp::Schema::of::<Sale>());
//! let codec = Codec::new().schema(&schema);
//!
//! let chosen = codec.clone().fields(["cents"]).decode_list(&bytes)?;
//! assert_eq!(chosen.field(1), Some(&Array::U32(vec![150, 225])));
//!
//! let again = codec.encode_list(&codec.decode_list(&bytes)?)?;
//! assert_eq!(surp::decode::<Vec<Sale>>(&again)?, sales);
//! # Ok::<(), surp::Error>(())
//! ```

#[macro_use]
mod array;
mod bits;
mod check;
mod choice;
mod packed;
mod payloads;
mod read;
mod shape;
mod write;

use alloc::string::String;
use alloc::vec::Vec;

pub use self::array::{Array, Field};
pub use self::bits::Bits;
use self::check::check_array;
use self::choice::Choice;
use self::read::{Wanted, append_column, append_items};
use self::write::{write_array, write_lists};
use crate::columns::heads::Kind;
use crate::columns::{ColumnHead, ListHead, Source, Writer};
use crate::schema::{Schema, Type};
use crate::wire::header::{self, Mode};
use crate::{Error, Options, Result};

/// Turns messages into [`Array`]s and back.
///
/// With a [`schema`](Self::schema) it reads as the Rust type would: values are checked, unknown
/// fields are left out, and a missing field follows the rules for changing types. What a type's own
/// code would check is not checked, nor that the keys of a map differ.
///
/// Without one, every field is kept. Integers are the first of `I64`, `U64`, `I128` and `U128` that
/// holds them all, and a column is an option only if the message has it as one. A list whose items
/// are of several kinds is an error.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Codec<'s> {
    options: Options,
    schema: Option<&'s Schema>,
    fields: Option<Vec<String>>,
    is_as_stored: bool,
}

impl<'s> Codec<'s> {
    /// A codec for all fields, with no schema and the default limits.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses these settings and limits.
    #[inline]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Checks rows against `schema`, which describes one of them, both ways.
    ///
    /// ```
    /// let schema = surp::Schema::of::<u8>();
    /// let codec = surp::arrays::Codec::new().schema(&schema);
    ///
    /// assert_eq!(codec.decode(&surp::encode(&70_000)?).unwrap_err().kind(), surp::ErrorKind::OutOfRange);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn schema(self, schema: &'s Schema) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// Reads only these fields. A path is names joined by dots, or ids where there is no schema,
    /// and leads through options and lists. An enum or a packed struct is read whole.
    ///
    /// ```
    /// use surp::arrays::{Array, Codec};
    ///
    /// let row = Codec::new().fields(["1.0"]).decode(&surp::encode(&("skipped", (7, 8)))?)?;
    ///
    /// assert_eq!(row.field(0), None);
    /// assert_eq!(row.field(1).and_then(|pair| pair.field(0)), Some(&Array::I64(vec![7])));
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn fields(self, paths: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { fields: Some(paths.into_iter().map(Into::into).collect()), ..self }
    }

    /// Reads what is stored, as [`Schema::decode`] does, and not what the schema's type would: fields
    /// and variants that the schema lacks are kept, and a missing field is not filled in.
    ///
    /// ```
    /// use surp::arrays::{Array, Codec};
    ///
    /// let (old, bytes) = (surp::Schema::of::<(u8,)>(), surp::encode(&(7, 8))?);
    /// let codec = Codec::new().schema(&old);
    ///
    /// assert_eq!(codec.decode(&bytes)?.field(1), None);
    /// assert_eq!(codec.as_stored(true).decode(&bytes)?.field(1), Some(&Array::I64(vec![8])));
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn as_stored(self, enabled: bool) -> Self {
        Self { is_as_stored: enabled, ..self }
    }

    /// Reads a message as an array of one row.
    #[inline]
    pub fn decode(&self, bytes: &[u8]) -> Result<Array> {
        let mut array = Array::Empty(0);
        self.read(bytes, &mut array, append_column).map(|()| array)
    }

    /// Reads a message that holds a list, as an array of its items. A file's block is one.
    #[inline]
    pub fn decode_list(&self, bytes: &[u8]) -> Result<Array> {
        let mut array = Array::Empty(0);
        self.append_list(bytes, &mut array).map(|()| array)
    }

    #[inline]
    pub(crate) fn append_list(&self, bytes: &[u8], array: &mut Array) -> Result<()> {
        self.read(bytes, array, |items, column, wanted, source| {
            let column = source.expect(column, &[Kind::List, Kind::Bytes], "a list")?;
            append_items(items, &mut ListHead::parse(column, source)?, column, wanted, source)
                .map(drop)
        })
    }

    /// Writes an array of one row as a message.
    ///
    /// ```
    /// use surp::arrays::{Array, Codec, Field};
    ///
    /// let fields = vec![Field::new(0, Array::U8(vec![7])), Field::new(1, Array::F32(vec![0.5]))];
    /// let bytes = Codec::new().encode(&Array::Record { len: 1, fields })?;
    ///
    /// assert_eq!(surp::decode::<(u32, f64)>(&bytes)?, (7, 0.5));
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn encode(&self, array: &Array) -> Result<Vec<u8>> {
        if array.len() != 1 {
            return Err(Error::wrong_length("an array of one row", array.len()));
        }
        self.write(array, |writer| write_array(array, self.root(), &[0], writer), Codec::decode)
    }

    /// Writes the rows of an array as a message that holds a list.
    #[inline]
    pub fn encode_list(&self, array: &Array) -> Result<Vec<u8>> {
        let all = 0..array.len();
        self.write(
            array,
            |writer| write_lists(array, self.root(), &[all], writer),
            Codec::decode_list,
        )
    }

    #[inline]
    fn root(&self) -> Option<Type<'s>> {
        self.schema.map(Schema::root)
    }

    fn read<'de>(
        &self,
        bytes: &'de [u8],
        array: &mut Array,
        append: impl FnOnce(&mut Array, ColumnHead, Wanted<'_>, &mut Source<'de>) -> Result<()>,
    ) -> Result<()> {
        let ty = self.root();
        let choice = self.fields.as_ref().map(|paths| Choice::of(paths, ty)).transpose()?;
        let choice = choice.as_ref().unwrap_or(Choice::ALL);
        let wanted = Wanted { ty, choice, is_as_stored: self.is_as_stored };
        self.options.read_message(header::open_whole(bytes, Mode::Schema)?, |source| {
            append(array, source.column(1)?, wanted, source).map(|()| payloads::sort_all(array))
        })
    }

    /// What a schema accepts is what it reads, so that is how the message is checked.
    fn write(
        &self,
        array: &Array,
        write: impl FnOnce(&mut Writer) -> Result<()>,
        read: fn(&Self, &[u8]) -> Result<Array>,
    ) -> Result<Vec<u8>> {
        let mut writer = Writer::new(Vec::new(), &self.options);
        check_array(array, &mut writer.nesting)?;
        writer.message(write)?;
        if self.schema.is_some() {
            let reader = Self {
                options: self.options.max_alloc(usize::MAX),
                schema: self.schema,
                ..Self::new()
            };
            read(&reader, &writer.out).map_err(|error| error.map_offset(|_| None))?;
        }
        Ok(writer.out)
    }
}
