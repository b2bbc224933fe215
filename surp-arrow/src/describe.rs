//! Chooses the Surp type of each Arrow type.

use std::collections::HashSet;
use std::fmt::Write;

use arrow_schema::DataType::{self, *};
use arrow_schema::{DECIMAL128_MAX_PRECISION, Field, Fields};
use surp::{ErrorKind, Schema};

use crate::decimal::{RUST_DIGITS, precision_and_scale};
use crate::dictionary::{Dictionaries, ENTRY_KEY, ENTRY_VALUE};
use crate::interval::interval_fields;
use crate::types::MAX_WRITTEN_DEPTH;
use crate::{Error, Result};

/// A `Decimal` that may have more digits than Rust's has room for.
pub(crate) const WIDE_DECIMAL: &str = "WideDecimal";

/// Those that go unused are dropped when the text is parsed.
const CHECKED_TYPES: &str = "\
checked Timestamp = (i64, u32);
checked NaiveDateTime = (i64, u32);
checked NaiveDate = i32;
checked NaiveTime = (u32, u32);
checked TimeDelta = (i64, u32);
checked Decimal = (i128, u8);
checked WideDecimal = Decimal;
checked f16 = u16;
";

/// The most that a schema's text takes.
const MAX_NAME_BYTES: usize = 1024;

/// The schema of records that have these `columns`, within which lie these `dictionaries`.
pub(crate) fn describe(columns: &Fields, dictionaries: &Dictionaries) -> Result<Schema> {
    let mut describer = Describer::default();
    let root = describer.record(columns, dictionaries)?;
    Ok(format!("root {root};\n{CHECKED_TYPES}{}", describer.structs.concat()).parse()?)
}

/// Its methods give the text of a type.
#[derive(Default)]
struct Describer {
    structs: Vec<String>,
    depth: usize,
}

impl Describer {
    fn record(&mut self, fields: &Fields, dictionaries: &Dictionaries) -> Result<String> {
        let (mut body, mut names) = (String::new(), HashSet::new());
        for (index, field) in fields.iter().enumerate() {
            let name = field.name();
            let ty = check_name(name, &mut names)
                .and_then(|()| self.field(field, dictionaries.child(index)))
                .map_err(|error| error.in_field(name))?;
            _ = write!(body, "\"{}\": {ty}, ", name.escape_default());
        }
        Ok(self.define(&body))
    }

    fn define(&mut self, body: &str) -> String {
        let name = format!("Row#{}", self.structs.len() + 1);
        self.structs.push(format!("struct {name} {{ {body}}}\n"));
        name
    }

    fn field(&mut self, field: &Field, dictionaries: &Dictionaries) -> Result<String> {
        self.depth += 1;
        if self.depth > MAX_WRITTEN_DEPTH {
            let message = format_args!("the column nests more than {MAX_WRITTEN_DEPTH} levels");
            return Err(Error::new(ErrorKind::DepthLimit, message));
        }
        let ty = self.value(field.data_type(), dictionaries)?;
        self.depth -= 1;
        let is_optional = match field.data_type() {
            Null => true,
            RunEndEncoded(_, values) => field.is_nullable() || values.is_nullable(),
            _ => field.is_nullable(),
        };
        Ok(if is_optional { format!("Option<{ty}>") } else { ty })
    }

    fn value(&mut self, data_type: &DataType, dictionaries: &Dictionaries) -> Result<String> {
        let inner = dictionaries.child(0);
        Ok(match data_type {
            FixedSizeBinary(len @ 0..) => format!("[u8; {len}]"),
            FixedSizeList(item, len @ 0..) => format!("[{}; {len}]", self.field(item, inner)?),
            List(item) | LargeList(item) | ListView(item) | LargeListView(item) => {
                format!("Vec<{}>", self.field(item, inner)?)
            }
            Struct(fields) => self.record(fields, dictionaries)?,
            Interval(_) => {
                let parts = interval_fields();
                let parts = parts.iter().map(|part| Field::clone(part).with_nullable(false));
                self.record(&parts.collect(), dictionaries)?
            }
            Map(entry, _) => match entry.data_type() {
                Struct(pair) if pair.len() == 2 => {
                    let key = self.field(&pair[0], inner.child(0))?;
                    format!("Map<{key}, {}>", self.field(&pair[1], inner.child(1))?)
                }
                _ => return Err(unsupported(data_type)),
            },
            Dictionary(keys, values) if keys.is_integer() && !is_packed(values) => {
                let value = self.value(values, inner)?;
                if !dictionaries.needs_entries() {
                    return Ok(value);
                }
                self.define(&format!("{ENTRY_VALUE}: Option<{value}>, \"{ENTRY_KEY}\": u64"))
            }
            RunEndEncoded(ends, values)
                if ends.data_type().is_run_ends_type() && !is_packed(values.data_type()) =>
            {
                self.value(values.data_type(), dictionaries.child(1))?
            }
            _ => leaf(data_type).ok_or_else(|| unsupported(data_type))?.into(),
        })
    }
}

fn is_packed(data_type: &DataType) -> bool {
    matches!(data_type, Dictionary(..) | RunEndEncoded(..))
}

fn leaf(data_type: &DataType) -> Option<&'static str> {
    use arrow_schema::TimeUnit::*;
    Some(match data_type {
        Null => "()",
        Boolean => "bool",
        UInt8 => "u8",
        UInt16 => "u16",
        UInt32 => "u32",
        UInt64 => "u64",
        Int8 => "i8",
        Int16 => "i16",
        Int32 => "i32",
        Int64 => "i64",
        Float16 => "f16",
        Float32 => "f32",
        Float64 => "f64",
        Utf8 | LargeUtf8 | Utf8View | Decimal256(..) => "String",
        Binary | LargeBinary | BinaryView => "Vec<u8>",
        Timestamp(_, Some(_)) => "Timestamp",
        Timestamp(_, None) => "NaiveDateTime",
        Date32 | Date64 => "NaiveDate",
        Time32(Second | Millisecond) | Time64(Microsecond | Nanosecond) => "NaiveTime",
        Duration(_) => "TimeDelta",
        _ => {
            // A negative scale is stored as zeros.
            let (precision, scale) = precision_and_scale(data_type)?;
            let (precision, scale) = (i16::from(precision), i16::from(scale));
            match (precision - scale.min(0)).max(scale) {
                digits if digits <= RUST_DIGITS.into() => "Decimal",
                digits if digits <= DECIMAL128_MAX_PRECISION.into() => WIDE_DECIMAL,
                _ => "String",
            }
        }
    })
}

fn check_name<'n>(name: &'n str, taken: &mut HashSet<&'n str>) -> Result<()> {
    if name.len() > MAX_NAME_BYTES {
        let message = format_args!("the name is longer than {MAX_NAME_BYTES} bytes");
        return Err(Error::new(ErrorKind::InvalidSchema, message));
    }
    if taken.insert(name) { Ok(()) } else { Err(repeated_name()) }
}

pub(crate) fn repeated_name() -> Error {
    Error::new(ErrorKind::DuplicateKey, "two columns have this name").advise("rename one")
}

fn unsupported(data_type: &DataType) -> Error {
    Error::new(ErrorKind::TypeMismatch, format_args!("Surp has no type for {data_type}; cast it"))
}
