//! Adds payloads to an enum's array, whose ids may come in any order.
//!
//! To keep them sorted at each step would take quadratic time. So while a message is read they form
//! sorted parts, one for each set bit of their count, and they are sorted once at its end.

use alloc::vec::Vec;

use super::array::{Array, Field};

/// The payload of the variant `id`, which is empty if it is new.
#[inline]
pub(super) fn find_or_add(payloads: &mut Vec<Field>, id: u32) -> &mut Array {
    let index = loop {
        if let Some(index) = find(payloads, id) {
            break index;
        }
        payloads.push(Field::new(id, Array::Empty(0)));
        let start = start_of_part(payloads.len());
        payloads[start..].sort_by_key(|payload| payload.id);
    };
    &mut payloads[index].values
}

#[inline]
fn start_of_part(end: usize) -> usize {
    end & (end - 1)
}

#[inline]
fn find(payloads: &[Field], id: u32) -> Option<usize> {
    let mut end = payloads.len();
    while end > 0 {
        let start = start_of_part(end);
        if let Ok(index) = payloads[start..end].binary_search_by_key(&id, |payload| payload.id) {
            return Some(start + index);
        }
        end = start;
    }
    None
}

/// Sorts the payloads of every enum within `array`.
#[inline]
pub(super) fn sort_all(array: &mut Array) {
    let mut pending = alloc::vec![array];
    while let Some(array) = pending.pop() {
        let fields = match array {
            Array::List { items: inner, .. } | Array::Option { values: inner, .. } => {
                pending.push(inner);
                continue;
            }
            Array::Record { fields, .. } => fields,
            Array::Enum { payloads, .. } => {
                payloads.sort_by_key(|payload| payload.id);
                payloads
            }
            _ => continue,
        };
        pending.extend(fields.iter_mut().map(|field| &mut field.values));
    }
}
