//! Lays a new value over an old one, so that what the program could not see of the old one stays.

use core::mem::{discriminant, replace};

use super::nodes::stored;
use crate::columns::describe::{Body, Definition, Describe, Field, Layout, Variant};
use crate::columns::fixed::widen;
use crate::columns::node::{Fields, Node};
use crate::{Error, ErrorKind, Result};

/// Replaces `old` with `new`, which is of the type `layout`. Unknown fields stay, and so does a
/// list or an unknown variant that reads as `new` already.
pub(super) fn overlay<'a>(old: &mut Node<'a>, new: Node<'a>, layout: Describe) -> Result<()> {
    match (old, new) {
        (old, new @ Node::Outer(None)) => *old = new,
        (Node::Outer(Some(old)), Node::Outer(Some(new))) => {
            overlay(old, *new, inside_option(layout))?
        }
        (Node::Outer(Some(old)), new) => overlay(old, new, layout)?,
        (old, Node::Outer(Some(new))) => {
            let mut inner = replace(old, Node::None);
            overlay(&mut inner, *new, inside_option(layout))?;
            *old = Node::Outer(Some(inner.into()));
        }
        (Node::Record(old), Node::Record(new)) => overlay_fields(old, new, Parts::of(layout))?,
        (Node::Variant(old_id, old), Node::Variant(id, new)) if *old_id == id => {
            overlay_fields(old, new, Parts::of(layout).of_variant(id))?;
        }
        (old, new) if !is_same_kind(old, &new) => {
            let message = "the new value is of another kind than the stored one";
            return Err(Error::new(ErrorKind::TypeMismatch, message));
        }
        (old, new) if reads_as(old, &new, layout) => {}
        (old, new) => *old = new,
    }
    Ok(())
}

fn overlay_fields<'a>(old: &mut Fields<'a>, new: Fields<'a>, parts: Parts) -> Result<()> {
    for (id, value) in new {
        match (old.binary_search_by_key(&id, |field| field.0), parts.field(id)) {
            (Ok(index), Some(layout)) => overlay(&mut old[index].1, value, layout)?,
            (Ok(index), None) => old[index].1 = value,
            (Err(index), _) => old.insert(index, (id, value)),
        }
    }
    Ok(())
}

fn is_same_kind(old: &Node<'_>, new: &Node<'_>) -> bool {
    match (old, new) {
        (Node::None | Node::Outer(None), _)
        | (_, Node::None)
        | (Node::F32(_) | Node::F64(_), Node::F32(_) | Node::F64(_))
        | (Node::Bytes(_) | Node::List(_), Node::Bytes(_) | Node::List(_)) => true,
        (Node::Packed { layout: old, .. }, Node::Packed { layout: new, .. }) => old == new,
        _ => discriminant(old) == discriminant(new),
    }
}

/// Whether the type `layout` sees no difference between the two.
fn reads_as(old: &Node<'_>, new: &Node<'_>, layout: Describe) -> bool {
    match (old, new) {
        (Node::Outer(Some(old)), Node::Outer(Some(new))) => {
            reads_as(old, new, inside_option(layout))
        }
        (old, Node::Outer(None)) => matches!(old, Node::Outer(None)),
        (Node::Outer(Some(old)), new) => reads_as(old, new, layout),
        (Node::None, Node::None) => true,
        (Node::Int(old), Node::Int(new)) => old == new,
        (Node::Bool(old), Node::Bool(new)) => old == new,
        (Node::F32(old), Node::F32(new)) => old.to_bits() == new.to_bits(),
        (Node::F64(old), Node::F64(new)) => old.to_bits() == new.to_bits(),
        (Node::F64(old), Node::F32(new)) => old.to_bits() == widen(*new).to_bits(),
        (Node::Text(old), Node::Text(new)) => old == new,
        (Node::Bytes(old), Node::Bytes(new)) => old == new,
        (Node::List(_), Node::Bytes(new)) => {
            reads_as(old, &Node::List(Node::items_of(new)), layout)
        }
        (Node::Embedded(old), Node::Embedded(new)) => old == new,
        (Node::Packed { layout, row }, Node::Packed { layout: new_layout, row: new_row }) => {
            (layout, row) == (new_layout, new_row)
        }
        (Node::Record(old), Node::Record(new)) => fields_read_as(old, new, Parts::of(layout)),
        (Node::Variant(old_id, old), Node::Variant(id, new)) => {
            let parts = Parts::of(layout);
            if old_id == id {
                return fields_read_as(old, new, parts.of_variant(*id));
            }
            parts.variant(*old_id).is_none() && parts.variant(*id).is_some_and(|new| new.is_other)
        }
        (Node::List(old), Node::List(new)) if old.len() == new.len() => {
            let parts = Parts::of(layout);
            old.iter().zip(new).all(|pair| match (pair, parts) {
                ((old, new), Parts::Items(item)) => reads_as(old, new, item),
                ((Node::Record(old), Node::Record(new)), _) => fields_read_as(old, new, parts),
                _ => false,
            })
        }
        _ => false,
    }
}

fn fields_read_as(old: &Fields<'_>, new: &Fields<'_>, parts: Parts) -> bool {
    new.iter().all(|(id, new)| {
        let old = old.binary_search_by_key(id, |field| field.0).map(|index| &old[index].1);
        old.ok().zip(parts.field(*id)).is_some_and(|(old, layout)| reads_as(old, new, layout))
    })
}

fn inside_option(layout: Describe) -> Describe {
    if let Layout::Optional(inner) = stored(layout) { inner } else { layout }
}

/// The types inside a value.
#[derive(Clone, Copy)]
enum Parts {
    Struct(&'static [Field]),
    Tuple(&'static [Describe]),
    Enum(&'static [Variant]),
    Items(Describe),
    Entries([Describe; 2]),
    None,
}

impl Parts {
    /// The innermost option has no node of its own, so it is seen through.
    fn of(layout: Describe) -> Self {
        match stored(inside_option(layout)) {
            Layout::Named(Definition { body: Body::Struct(fields), .. }, _) => {
                Self::Struct(fields.items)
            }
            Layout::Named(Definition { body: Body::Enum(variants), .. }, _) => {
                Self::Enum(variants.items)
            }
            Layout::Tuple(fields) => Self::Tuple(fields),
            Layout::List(item) | Layout::Array(item, _) | Layout::Set(item) => Self::Items(item),
            Layout::Map(key, value) => Self::Entries([key, value]),
            _ => Self::None,
        }
    }

    fn field(self, id: u32) -> Option<Describe> {
        match self {
            Self::Struct(fields) => {
                let index = fields.binary_search_by_key(&id, |field| field.label.id).ok()?;
                Some(fields[index].layout)
            }
            Self::Tuple(fields) => fields.get(id as usize).copied(),
            Self::Entries(fields) => fields.get(id as usize).copied(),
            _ => None,
        }
    }

    fn variant(self, id: u32) -> Option<&'static Variant> {
        let Self::Enum(variants) = self else { return None };
        variants.get(variants.binary_search_by_key(&id, |variant| variant.label.id).ok()?)
    }

    fn of_variant(self, id: u32) -> Self {
        self.variant(id).map_or(Self::None, |variant| Self::Struct(variant.fields.items))
    }
}
