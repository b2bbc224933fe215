//! Estimates which fields take a message's bytes.
//!
//! Each field's values are encoded on their own, and the message's true size is shared out in
//! proportion. That serves both modes, and counts keys and heads along with the values.

use std::collections::HashMap;

use anyhow::Result;
use surp::{Options, ValueRef};

/// A map with more keys than this is a dictionary, whose keys are data and not names.
const MAX_FIELDS_PER_MAP: usize = 128;
const MAX_NAME_LEN: usize = 64;
/// Past this many, new names are counted as a dictionary's keys.
const MAX_FIELDS: usize = 4096;
const ROOT: usize = 0;

pub struct FieldSizes {
    fields: Vec<Field>,
}

#[derive(Default)]
struct Field {
    parent: usize,
    step: String,
    named: HashMap<String, usize>,
    /// The children that have no name, by [`Unnamed`].
    unnamed: [Option<usize>; 3],
    bytes: f64,
}

#[derive(Clone, Copy)]
enum Unnamed {
    Items,
    Keys,
    Values,
}

/// The scalars of one message, by field.
type Leaves<'a> = HashMap<usize, Vec<&'a ValueRef<'a>>>;

impl FieldSizes {
    pub fn new() -> Self {
        Self { fields: vec![Field::default()] }
    }

    pub fn add(&mut self, records: &[ValueRef<'_>], message_len: usize) -> Result<()> {
        let mut leaves = Leaves::new();
        records.iter().for_each(|record| self.gather(record, ROOT, &mut leaves));

        let measure = |options: Options| -> surp::Result<Vec<(usize, usize)>> {
            let empty_len = options.to_vec(&[(); 0])?.len();
            let len_of = |values| options.to_vec(values).map(|bytes| bytes.len() - empty_len);
            leaves.iter().map(|(&field, values)| Ok((field, len_of(values)?))).collect()
        };
        let total = |sizes: &[(usize, usize)]| sizes.iter().map(|(_, len)| len).sum::<usize>();
        // Nothing says whether a message was deduplicated, so take the guess that fits it better.
        let guesses = [measure(Options::new())?, measure(Options::new().dedup(true))?];
        let best = guesses.iter().min_by_key(|sizes| total(sizes).abs_diff(message_len));
        if let Some(sizes) = best {
            let scale = message_len as f64 / total(sizes) as f64;
            sizes.iter().for_each(|&(field, len)| self.fields[field].bytes += scale * len as f64);
        }
        Ok(())
    }

    /// The paths of the `count` largest fields, each with its bytes, and the bytes of all others.
    pub fn largest(&self, count: usize) -> (Vec<(String, f64)>, f64) {
        let mut order: Vec<usize> = (0..self.fields.len()).collect();
        let bytes = |field: usize| self.fields[field].bytes;
        order.retain(|&field| bytes(field) > 0.0);
        order.sort_by(|&a, &b| bytes(b).total_cmp(&bytes(a)));
        let (largest, others) = order.split_at(count.min(order.len()));
        (
            largest.iter().map(|&field| (self.path(field), bytes(field))).collect(),
            others.iter().map(|&field| bytes(field)).sum(),
        )
    }

    fn gather<'a>(&mut self, value: &'a ValueRef<'a>, field: usize, leaves: &mut Leaves<'a>) {
        match value {
            ValueRef::List(items) if !items.is_empty() => {
                let child = self.unnamed(field, Unnamed::Items);
                items.iter().for_each(|item| self.gather(item, child, leaves));
            }
            ValueRef::Map(entries) if !entries.is_empty() => {
                for (key, value) in entries {
                    let is_record = entries.len() <= MAX_FIELDS_PER_MAP;
                    let child = is_record.then(|| self.named(field, key)).flatten();
                    let child = child.unwrap_or_else(|| {
                        leaves.entry(self.unnamed(field, Unnamed::Keys)).or_default().push(key);
                        self.unnamed(field, Unnamed::Values)
                    });
                    self.gather(value, child, leaves);
                }
            }
            leaf => leaves.entry(field).or_default().push(leaf),
        }
    }

    fn named(&mut self, parent: usize, key: &ValueRef<'_>) -> Option<usize> {
        let id = key.as_u64().map(|id| id.to_string());
        let name = key.as_str().or(id.as_deref()).filter(|name| name.len() <= MAX_NAME_LEN)?;
        let siblings = &self.fields[parent].named;
        if let Some(&child) = siblings.get(name) {
            return Some(child);
        }
        if self.fields.len() >= MAX_FIELDS || siblings.len() >= MAX_FIELDS_PER_MAP {
            return None;
        }
        let is_bare = |c: char| c.is_alphanumeric() || "_-$@".contains(c);
        let step = match id {
            Some(_) => format!("[{name}]"),
            None if !name.is_empty() && name.chars().all(is_bare) => format!(".{name}"),
            None => format!("[{name:?}]"),
        };
        let child = self.add_field(parent, step);
        self.fields[parent].named.insert(name.into(), child);
        Some(child)
    }

    fn unnamed(&mut self, parent: usize, which: Unnamed) -> usize {
        if let Some(child) = self.fields[parent].unnamed[which as usize] {
            return child;
        }
        // Nested lists and dictionaries can make paths without end, too.
        if self.fields.len() >= 2 * MAX_FIELDS {
            return parent;
        }
        let step = match which {
            Unnamed::Items => "[]",
            Unnamed::Keys => " (keys)",
            Unnamed::Values => ".*",
        };
        let child = self.add_field(parent, step.into());
        self.fields[parent].unnamed[which as usize] = Some(child);
        child
    }

    fn add_field(&mut self, parent: usize, step: String) -> usize {
        self.fields.push(Field { parent, step, ..Field::default() });
        self.fields.len() - 1
    }

    fn path(&self, mut field: usize) -> String {
        let mut steps = Vec::new();
        while field != ROOT {
            steps.push(self.fields[field].step.as_str());
            field = self.fields[field].parent;
        }
        steps.reverse();
        match steps.concat().trim_start_matches(['.', ' ']) {
            "" => "(the whole record)".into(),
            path => path.into(),
        }
    }
}
