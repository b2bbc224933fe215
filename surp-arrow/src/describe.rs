//! Chooses the Surp type of each Arrow type.

use std::collections::HashSet;

use arrow_schema::DataType::{self, *};
use arrow_schema::{Field, Fields, IntervalUnit};
use surp::ErrorKind;

use crate::types::claim;
use crate::{Error, Result};

/// Those that go unused are dropped when the text is parsed.
const CHECKED_TYPES: &str = "\
checked Timestamp = (i64, u32);
checked NaiveDateTime = (i64, u32);
checked NaiveDate = i32;
checked NaiveTime = (u32, u32);
checked TimeDelta = (i64, u32);
checked Decimal = (i128, u8);
checked f16 = u16;
";

/// The text of a schema whose records have these `columns`.
pub(super) fn describe(columns: &Fields) -> Result<String> {
    let mut structs = Vec::new();
    let root = record(columns, &mut structs)?;
    Ok(format!("root {root};\n{CHECKED_TYPES}{}", structs.concat()))
}

/// The name that each field is stored under.
pub(super) fn stored_names(fields: &Fields) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let word = |name: &str| match name {
        "" => "_".into(),
        _ => name.replace(|c| !is_word(c), "_"),
    };
    // A name that needs no change gets none.
    let names = Vec::from_iter(fields.iter().map(|field| (field.name(), word(field.name()))));
    let mut kept = HashSet::<_>::from_iter(names.iter().filter(|it| *it.0 == it.1).map(|it| it.0));
    let mut taken = kept.iter().map(|name| name.to_string()).collect();
    let unique = |(name, word)| if kept.remove(name) { word } else { claim(word, &mut taken) };
    names.into_iter().map(unique).collect()
}

fn record(fields: &Fields, structs: &mut Vec<String>) -> Result<String> {
    let mut body = String::new();
    for (field, name) in fields.iter().zip(stored_names(fields)) {
        let ty = field_type(field, structs).map_err(|error| error.in_field(field.name()))?;
        // A struct of just this field would be a newtype, which reads back without the name.
        if name == "0" && fields.len() == 1 {
            return Ok(format!("({ty},)"));
        }
        body += &format!("{name}: {ty}, ");
    }
    let name = format!("Row#{}", structs.len() + 1);
    structs.push(format!("struct {name} {{ {body}}}\n"));
    Ok(name)
}

fn field_type(field: &Field, structs: &mut Vec<String>) -> Result<String> {
    let ty = value_type(field.data_type(), structs)?;
    let is_optional = field.is_nullable() || field.data_type().is_null();
    Ok(if is_optional { format!("Option<{ty}>") } else { ty })
}

fn value_type(data_type: &DataType, structs: &mut Vec<String>) -> Result<String> {
    let leaf = match data_type {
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
        Time32(_) | Time64(_) => "NaiveTime",
        Duration(_) | Interval(IntervalUnit::MonthDayNano) => "TimeDelta",
        Decimal32(..) | Decimal64(..) | Decimal128(..) => "Decimal",
        FixedSizeBinary(len) => return Ok(format!("[u8; {len}]")),
        Dictionary(_, values) => return value_type(values, structs),
        RunEndEncoded(_, values) => return value_type(values.data_type(), structs),
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) => {
            return Ok(format!("Vec<{}>", field_type(item, structs)?));
        }
        FixedSizeList(item, len) => return Ok(format!("[{}; {len}]", field_type(item, structs)?)),
        Struct(fields) => return record(fields, structs),
        Map(entry, _) => {
            let Struct(pair) = entry.data_type() else { return Err(unsupported(data_type)) };
            let types = pair.iter().map(|field| field_type(field, structs));
            return Ok(format!("Map<{}>", types.collect::<Result<Vec<_>>>()?.join(", ")));
        }
        _ => return Err(unsupported(data_type)),
    };
    Ok(leaf.into())
}

fn unsupported(data_type: &DataType) -> Error {
    Error::new(ErrorKind::TypeMismatch, format_args!("Surp has no type for {data_type}; cast it"))
}
