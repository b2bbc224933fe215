//! Reads self-describing blocks, whose columns are given or inferred.

mod build;
mod infer;

use arrow_array::ArrayRef;
use arrow_schema::Fields;
use surp::ValueRef;
use surp::file::Block;

use self::build::{build, build_fields};
pub(crate) use self::infer::Shape;
use self::infer::present;
use crate::Result;
use crate::budget::Budget;
use crate::types::VALUE;

pub(crate) fn read(
    block: Block<'_>,
    fields: &Fields,
    is_one_value: Option<bool>,
    budget: &mut Budget,
) -> Result<Vec<ArrayRef>> {
    let records = block.deserialize::<ValueRef<'_>>()?;
    let records = Vec::from_iter(records.iter().map(present));
    let has_value = |record: &&ValueRef<'_>| match record {
        ValueRef::Map(entries) => entries.iter().any(|entry| entry.0.as_str() == Some(VALUE)),
        _ => false,
    };
    // A given schema asks for whole records by having just that column, which they lack.
    if !is_one_value.unwrap_or_else(|| !records.iter().any(has_value)) {
        return build_fields(&records, fields, budget);
    }
    let column = |field: &arrow_schema::FieldRef| match field.name() == VALUE {
        true => build(&records, field, budget),
        false => budget.nulls(field.data_type(), records.len()),
    };
    fields.iter().map(column).collect()
}
