//! What a message holds in each field, and how many bytes that takes.

use std::collections::BTreeMap;

use surp::{Encode, Mode, Options, ValueRef};

/// What one message holds in one field.
#[derive(Default)]
pub struct Content<'a> {
    /// Values that are measured whole.
    pub values: Vec<&'a ValueRef<'a>>,
    /// The lengths of the lists and dictionaries whose items are in other fields.
    pub lengths: Vec<u64>,
    /// The count of maps whose values are in other fields.
    pub records: usize,
}

pub struct Contents<'a> {
    pub mode: Mode,
    pub by_field: BTreeMap<usize, Content<'a>>,
}

impl<'a> Contents<'a> {
    pub fn of(&mut self, field: usize) -> &mut Content<'a> {
        self.by_field.entry(field).or_default()
    }
}

impl Content<'_> {
    /// The bytes of the values, and those of the lists and maps around other fields' values.
    pub fn measure(&self, mode: Mode, options: Options) -> surp::Result<(usize, usize)> {
        let values = || self.values.iter().copied();
        if mode == Mode::SelfDescribing {
            // After a null, numbers are not packed together, as they are not in their records.
            let with_null = |count| [&ValueRef::Null].into_iter().chain(values().take(count));
            let len_of =
                |count| options.to_vec(&Vec::from_iter(with_null(count))).map(|it| it.len());
            return Ok((len_of(usize::MAX)? - len_of(0)?, self.lengths.len() + self.records));
        }
        let present = || values().filter(|value| !value.is_null());
        let values_len = if self.values.is_empty() {
            0
        } else if let Some(ints) = present().map(as_int).collect::<Option<Vec<_>>>() {
            column_len(&ints, options)?
        } else if let Some(bools) = present().map(ValueRef::as_bool).collect::<Option<Vec<_>>>() {
            column_len(&bools, options)?
        } else if let Some(texts) = present().map(ValueRef::as_str).collect::<Option<Vec<_>>>() {
            options.encode(&texts)?.len()
        } else if let Some(bytes) = present().map(ValueRef::as_bytes).collect::<Option<Vec<_>>>() {
            options.encode(&bytes)?.len()
        } else {
            options.to_vec(&Vec::from_iter(present()))?.len()
        };
        let lengths_len =
            if self.lengths.is_empty() { 0 } else { options.encode(&self.lengths)?.len() };
        Ok((values_len, lengths_len))
    }
}

fn as_int(value: &ValueRef<'_>) -> Option<i128> {
    if let ValueRef::Int(int) = value { Some(*int) } else { None }
}

/// The size of `values` as a field's column, which has a form for each block of rows.
fn column_len<T: Encode>(values: &[T], options: Options) -> surp::Result<usize> {
    Ok(options.encode(&Vec::from_iter(values.iter().map(|value| (value,))))?.len())
}
