//! Estimates which fields take a message's bytes.
//!
//! Each field's values are encoded on their own, as their mode would store them. A list or a map
//! is charged to the fields within it. The message's true size is then shared out in proportion.

mod content;

use std::cmp::min_by_key;
use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use surp::{Mode, Options, ValueRef};

use self::content::Contents;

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
    value_bytes: f64,
    /// What its lists and maps take beside their items.
    frame_bytes: f64,
}

#[derive(Clone, Copy)]
enum Unnamed {
    Items,
    Keys,
    Values,
}

impl FieldSizes {
    pub fn new() -> Self {
        Self { fields: vec![Field::default()] }
    }

    pub fn add(&mut self, records: &[ValueRef<'_>], mode: Mode, message_len: usize) -> Result<()> {
        let mut contents = Contents { mode, by_field: BTreeMap::new() };
        records.iter().for_each(|record| self.gather(record, ROOT, &mut contents));

        let measure = |options| -> surp::Result<Vec<(usize, usize)>> {
            contents.by_field.values().map(|content| content.measure(mode, options)).collect()
        };
        let total = |sizes: &[(usize, usize)]| sizes.iter().map(|(a, b)| a + b).sum::<usize>();
        // Nothing says whether a message was deduplicated, so take the guess that fits it better.
        let (plain, deduplicated) =
            (measure(Options::new())?, measure(Options::new().dedup(true))?);
        let sizes = min_by_key(plain, deduplicated, |sizes| total(sizes).abs_diff(message_len));
        let scale = message_len as f64 / total(&sizes) as f64;
        for (&field, (values, frames)) in contents.by_field.keys().zip(sizes) {
            self.fields[field].value_bytes += scale * values as f64;
            self.fields[field].frame_bytes += scale * frames as f64;
        }
        Ok(())
    }

    /// The bytes of each field's values, with their share of the lists and maps around them.
    fn shares(&self) -> Vec<f64> {
        // A field comes after its parent.
        let mut inner = vec![0.0; self.fields.len()];
        for (index, field) in self.fields.iter().enumerate().skip(1).rev() {
            inner[field.parent] += inner[index] + field.value_bytes + field.frame_bytes;
        }
        // For each field, by how much the lists and maps up to it enlarge what is within.
        let mut factors: Vec<f64> = Vec::new();
        let share = |(field, inner): (&Field, f64)| {
            let outer = factors.get(field.parent).copied().unwrap_or(1.0);
            let (shared, kept) = if inner > 0.0 {
                (field.frame_bytes / inner, 0.0)
            } else {
                (0.0, field.frame_bytes)
            };
            factors.push(outer * (1.0 + shared));
            outer * (field.value_bytes + kept)
        };
        self.fields.iter().zip(inner).map(share).collect()
    }

    /// The paths of the `count` largest fields, each with its bytes, and the bytes of all others.
    pub fn largest(&self, count: usize) -> (Vec<(String, f64)>, f64) {
        let mut order: Vec<usize> = (0..self.fields.len()).collect();
        let shares = self.shares();
        let bytes = |field: usize| shares[field];
        order.retain(|&field| bytes(field) > 0.0);
        order.sort_by(|&a, &b| bytes(b).total_cmp(&bytes(a)));
        let (largest, others) = order.split_at(count.min(order.len()));
        (
            largest.iter().map(|&field| (self.path(field), bytes(field))).collect(),
            others.iter().map(|&field| bytes(field)).sum(),
        )
    }

    fn gather<'a>(&mut self, value: &'a ValueRef<'a>, field: usize, contents: &mut Contents<'a>) {
        let is_scalar =
            |value: &ValueRef<'_>| !matches!(value, ValueRef::List(_) | ValueRef::Map(_));
        match value {
            ValueRef::List(items) if !items.is_empty() => {
                let child = self.unnamed(field, Unnamed::Items);
                if contents.mode == Mode::SelfDescribing && items.iter().all(is_scalar) {
                    // Only the whole list shows how its items are packed.
                    return contents.of(child).values.push(value);
                }
                contents.of(field).lengths.push(items.len() as u64);
                items.iter().for_each(|item| self.gather(item, child, contents));
            }
            ValueRef::Map(entries) if !entries.is_empty() => {
                let is_record = entries.len() <= MAX_FIELDS_PER_MAP;
                match contents.of(field) {
                    content if is_record => content.records += 1,
                    content => content.lengths.push(entries.len() as u64),
                }
                for (key, value) in entries {
                    let child = is_record.then(|| self.named(field, key)).flatten();
                    let child = child.unwrap_or_else(|| {
                        contents.of(self.unnamed(field, Unnamed::Keys)).values.push(key);
                        self.unnamed(field, Unnamed::Values)
                    });
                    self.gather(value, child, contents);
                }
            }
            ValueRef::List(_) | ValueRef::Map(_) if contents.mode == Mode::Schema => {
                contents.of(field).lengths.push(0);
            }
            leaf => contents.of(field).values.push(leaf),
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
