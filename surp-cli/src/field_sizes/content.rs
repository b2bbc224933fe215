//! What a message holds in each field, and how many bytes that takes.

use std::collections::BTreeMap;

use surp::{Mode, Options, ValueRef};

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
        let column = if let Some(ints) = present().map(ValueRef::as_i64).collect::<Option<Vec<_>>>()
        {
            options.encode(&ints)?
        } else if let Some(texts) = present().map(ValueRef::as_str).collect::<Option<Vec<_>>>() {
            options.encode(&texts)?
        } else {
            options.to_vec(&Vec::from_iter(present()))?
        };
        let values_len = if self.values.is_empty() { 0 } else { column.len() };
        let lengths_len =
            if self.lengths.is_empty() { 0 } else { options.encode(&self.lengths)?.len() };
        Ok((values_len, lengths_len))
    }
}
