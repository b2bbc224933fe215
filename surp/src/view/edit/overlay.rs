//! Lays a new value over an old one, so that what the program could not see of the old one stays.

use core::mem::{discriminant, replace};

use crate::columns::{Named, longer_checks, other_names, widen};
use crate::dynamic::rows::{Row, RowFields};
use crate::typed::describe::{Body, Definition, Describe, Field, Layout, Members, Variant};
use crate::{Error, ErrorKind, Result};

/// Replaces `old` with `new`, which is of the type `layout`. Unknown fields stay, and so does a
/// list or an unknown variant that reads as `new` already.
#[inline]
pub(super) fn overlay<'a>(old: &mut Row<'a>, new: Row<'a>, layout: Describe) -> Result<()> {
    if let Row::Variant(tag, _) = old
        && let Parts::Enum(variants) = Parts::of(layout)
    {
        variants.verify_variant(*tag)?;
    }
    match (old, new) {
        (old, new @ Row::Outer(None)) => *old = new,
        (Row::Outer(Some(old)), Row::Outer(Some(new))) => {
            overlay(old, *new, inside_option(layout))?
        }
        (Row::Outer(Some(old)), new) => overlay(old, new, layout)?,
        (old, Row::Outer(Some(new))) => {
            let mut inner = replace(old, Row::None);
            overlay(&mut inner, *new, inside_option(layout))?;
            *old = Row::Outer(Some(inner.into()));
        }
        (Row::Record(old), Row::Record(new)) => overlay_fields(old, new, Parts::of(layout))?,
        (Row::Variant(old_tag, old), Row::Variant(tag, new)) if old_tag.id == tag.id => {
            old_tag.check = old_tag.check.or(tag.check);
            overlay_fields(old, new, Parts::of(layout).of_variant(tag.id))?;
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

#[inline]
fn overlay_fields<'a>(old: &mut RowFields<'a>, new: RowFields<'a>, parts: Parts) -> Result<()> {
    if let Parts::Struct(fields) = parts {
        extend_checks(old, fields)?;
    }
    // The new value may keep unknown fields, whose checks go beyond those of its type.
    let checks = longer_checks(&old.checks, &new.checks).ok_or_else(other_names)?;
    if checks.len() > old.checks.len() {
        old.checks = new.checks;
    }
    for (id, value) in new.values {
        match (old.find(id), parts.field(id)) {
            (Ok(index), Some(layout)) => overlay(&mut old.values[index].1, value, layout)?,
            (Ok(index), None) => old.values[index].1 = value,
            (Err(index), _) => old.values.insert(index, (id, value)),
        }
    }
    Ok(())
}

#[inline]
fn is_same_kind(old: &Row<'_>, new: &Row<'_>) -> bool {
    match (old, new) {
        (Row::None | Row::Outer(None), _)
        | (_, Row::None)
        | (Row::F32(_) | Row::F64(_), Row::F32(_) | Row::F64(_))
        | (Row::Bytes(_) | Row::List { .. }, Row::Bytes(_) | Row::List { .. }) => true,
        (Row::Packed { layout: old, .. }, Row::Packed { layout: new, .. }) => old == new,
        _ => discriminant(old) == discriminant(new),
    }
}

/// Whether the type `layout` sees no difference between the two.
#[inline]
fn reads_as(old: &Row<'_>, new: &Row<'_>, layout: Describe) -> bool {
    match (old, new) {
        (Row::Outer(Some(old)), Row::Outer(Some(new))) => reads_as(old, new, inside_option(layout)),
        (old, Row::Outer(None)) => matches!(old, Row::Outer(None)),
        (Row::Outer(Some(old)), new) => reads_as(old, new, layout),
        (Row::None, Row::None) => true,
        (Row::Int(old), Row::Int(new)) => old == new,
        (Row::Bool(old), Row::Bool(new)) => old == new,
        (Row::F32(old), Row::F32(new)) => old.to_bits() == new.to_bits(),
        (Row::F64(old), Row::F64(new)) => old.to_bits() == new.to_bits(),
        (Row::F64(old), Row::F32(new)) => old.to_bits() == widen(*new).to_bits(),
        (Row::Text(old), Row::Text(new)) => old == new,
        (Row::Bytes(old), Row::Bytes(new)) => old == new,
        (Row::List { .. }, Row::Bytes(new)) => reads_as(old, &Row::list_of_bytes(new), layout),
        (Row::Embedded(old), Row::Embedded(new)) => old == new,
        (Row::Packed { layout, row }, Row::Packed { layout: new_layout, row: new_row }) => {
            (layout, row) == (new_layout, new_row)
        }
        (Row::Record(old), Row::Record(new)) => fields_read_as(old, new, Parts::of(layout)),
        (Row::Variant(old_tag, old), Row::Variant(tag, new)) => {
            let parts = Parts::of(layout);
            match parts {
                Parts::Enum(variants) if variants.verify_variant(*old_tag).is_err() => false,
                _ if old_tag.id == tag.id => fields_read_as(old, new, parts.of_variant(tag.id)),
                _ => {
                    parts.variant(old_tag.id).is_none()
                        && parts.variant(tag.id).is_some_and(|new| new.is_other)
                }
            }
        }
        (Row::List { items: old, .. }, Row::List { items: new, .. }) if old.len() == new.len() => {
            let parts = Parts::of(layout);
            old.iter().zip(new).all(|pair| match (pair, parts) {
                ((old, new), Parts::Items(item)) => reads_as(old, new, item),
                ((Row::Record(old), Row::Record(new)), _) => fields_read_as(old, new, parts),
                _ => false,
            })
        }
        _ => false,
    }
}

#[inline]
fn fields_read_as(old: &RowFields<'_>, new: &RowFields<'_>, parts: Parts) -> bool {
    longer_checks(&old.checks, &new.checks).is_some()
        && new.values.iter().all(|(id, new)| {
            let old = old.find(*id).map(|index| &old.values[index].1);
            old.ok().zip(parts.field(*id)).is_some_and(|(old, layout)| reads_as(old, new, layout))
        })
}

#[inline]
fn inside_option(layout: Describe) -> Describe {
    if let Layout::Optional(inner) = stored(layout) { inner } else { layout }
}

/// The types inside a value.
#[derive(Clone, Copy)]
enum Parts {
    Struct(&'static Members<Field>),
    Tuple(&'static [Describe]),
    Enum(&'static Members<Variant>),
    Items(Describe),
    Entries([Describe; 2]),
    None,
}

impl Parts {
    /// The innermost option has no part of its own, so it is seen through.
    #[inline]
    fn of(layout: Describe) -> Self {
        match stored(inside_option(layout)) {
            Layout::Named(Definition { body: Body::Struct(fields), .. }, _) => Self::Struct(fields),
            Layout::Named(Definition { body: Body::Enum(variants), .. }, _) => Self::Enum(variants),
            Layout::Tuple(fields) => Self::Tuple(fields),
            Layout::List(item) | Layout::Array(item, _) | Layout::Set(item) => Self::Items(item),
            Layout::Map(key, value) => Self::Entries([key, value]),
            _ => Self::None,
        }
    }

    #[inline]
    fn field(self, id: u32) -> Option<Describe> {
        match self {
            Self::Struct(Members { items: fields, .. }) => {
                let index = fields.binary_search_by_key(&id, |field| field.label.id).ok()?;
                Some(fields[index].layout)
            }
            Self::Tuple(fields) => fields.get(id as usize).copied(),
            Self::Entries(fields) => fields.get(id as usize).copied(),
            _ => None,
        }
    }

    #[inline]
    fn variant(self, id: u32) -> Option<&'static Variant> {
        let Self::Enum(Members { items: variants, .. }) = self else { return None };
        variants.get(variants.binary_search_by_key(&id, |variant| variant.label.id).ok()?)
    }

    #[inline]
    fn of_variant(self, id: u32) -> Self {
        self.variant(id).map_or(Self::None, |variant| Self::Struct(&variant.fields))
    }
}

/// Verifies the names of `stored`, and gives it the checks that only the editing type has.
pub(super) fn extend_checks(stored: &mut RowFields<'_>, own: &'static impl Named) -> Result<()> {
    own.verify_fields(&stored.checks)?;
    if own.checks().len() > stored.checks.len() {
        stored.checks = own.checks().into();
    }
    Ok(())
}

/// `layout` without the wrappers that store nothing.
#[inline]
pub(super) fn stored(layout: Describe) -> Layout {
    match layout() {
        Layout::Checked(_, inner)
        | Layout::Named(
            &Definition { body: Body::Transparent(inner) | Body::Converted(inner), .. },
            _,
        ) => stored(inner),
        layout => layout,
    }
}
