//! Looks for the columns of a given schema, so that a wrong name does not read as nulls.

use std::collections::HashMap;

use arrow_schema::{DataType, Fields};
use surp::ErrorKind;

use crate::dictionary::ENTRY_KEY;
use crate::types::child_fields;
use crate::{Error, Result};

/// Refuses a field of `wanted`, at any depth, that none of the `files` has.
pub(crate) fn check_found(wanted: &Fields, files: &[Fields]) -> Result<()> {
    let mut found = HashMap::<&str, Vec<&DataType>>::new();
    for field in files.iter().flatten() {
        found.entry(field.name()).or_default().push(field.data_type());
    }
    for field in wanted {
        let Some(types) = found.get(&**field.name()) else {
            let mut names = Vec::from_iter(found.into_keys());
            names.sort_unstable();
            let message = format_args!("there is no such column among {names:?}");
            return Err(Error::new(ErrorKind::MissingField, message).in_field(field.name()));
        };
        let inner =
            types.iter().map(|data_type| fields_within(data_type)).collect::<Option<Vec<_>>>();
        if let Some((wanted, inner)) = fields_within(field.data_type()).zip(inner) {
            check_found(&wanted, &inner).map_err(|error| error.in_field(field.name()))?;
        }
    }
    Ok(())
}

/// The fields of the structs in a column, through any lists, dictionaries and values of maps.
fn fields_within(data_type: &DataType) -> Option<Fields> {
    match data_type {
        DataType::Struct(entry) if entry.find(ENTRY_KEY).is_some() => {
            fields_within(entry[0].data_type())
        }
        DataType::Struct(fields) => Some(fields.clone()),
        DataType::Map(entry, _) => {
            fields_within(child_fields(entry.data_type()).last()?.data_type())
        }
        _ => fields_within(child_fields(data_type).last()?.data_type()),
    }
}
