//! Writes which variant each row is.

use alloc::vec::Vec;

use super::heads;
use super::ints::write_unsigned;
use super::names::{Tag, other_names};
use super::run::Primitive;
use super::units::{begin_checked_units, begin_units, bitmap_of, write_checked_id, write_units};
use super::writer::Writer;
use crate::Result;
use crate::wire::varint;

/// The bitmap of checked ids takes a bit for every smaller id. From this id on, which only
/// unusual data has, the variants are listed instead.
const MAX_ID_IN_BITMAP: u32 = 4096;

impl Writer {
    /// Writes one row of a variant with no fields.
    #[inline]
    pub fn unit_variant(&mut self, Tag { id, check }: Tag) -> Result<()> {
        if let Some(check) = check {
            write_checked_id(heads::CHECKED_UNIT, id, check, &mut self.out);
        } else {
            self.out.push(heads::UNIT_VARIANTS);
            write_unsigned(&mut self.out, id.into());
        }
        Ok(())
    }

    /// Writes the first `rows` of a stage's ids, for an enum that has no fields at all and whose
    /// names have these `checks`.
    #[inline]
    pub fn unit_variants<T>(&mut self, padded: &[T], rows: usize, checks: &[u8])
    where
        T: Primitive<Staged = T> + Into<u32>,
    {
        if begin_units(&padded[..rows], checks, &mut self.out) {
            T::write_padded(padded, rows, false, &mut self.out);
        }
    }

    /// Starts rows that are all one variant. Its record comes next.
    #[inline]
    pub fn begin_variant(&mut self, tag: Tag) {
        write_only_tag(tag, &mut self.out);
    }
}

#[inline]
fn write_only_tag(Tag { id, check }: Tag, out: &mut Vec<u8>) {
    if let Some(check) = check {
        return write_checked_id(heads::CHECKED_ONE_VARIANT, id, check, out);
    }
    out.push(heads::ONE_VARIANT);
    varint::push(out, id as usize);
}

/// Writes the variants that occur with their counts, and each row's index among them.
pub(crate) fn write_tags(
    mut groups: impl ExactSizeIterator<Item = (Tag, usize)> + Clone,
    indexes: &[u8],
    out: &mut Vec<u8>,
) {
    if groups.len() == 1 {
        return groups.for_each(|(tag, _)| write_only_tag(tag, out));
    }
    let has_checks = groups.clone().any(|(tag, _)| tag.check.is_some());
    out.push(if has_checks { heads::CHECKED_VARIANTS } else { heads::VARIANTS });
    varint::push(out, groups.len());
    for (Tag { id, check }, count) in &mut groups {
        varint::push(out, id as usize);
        varint::push(out, count << u8::from(has_checks) | usize::from(check.is_some()));
        out.extend(check);
    }
    u8::write_column(indexes, out);
}

/// Writes variants that are known only at run time. Unless they have no fields at all, `payload`
/// writes the record for the rows of each.
pub(crate) fn write_groups<T: Copy>(
    rows: &[(Tag, T)],
    has_fields: bool,
    writer: &mut Writer,
    mut payload: impl FnMut(&[(Tag, T)], &mut Writer) -> Result<()>,
) -> Result<()> {
    let mut sorted = rows.to_vec();
    sorted.sort_by_key(|row| row.0.id);
    let groups = Vec::from_iter(sorted.chunk_by(|a, b| a.0.id == b.0.id));
    let counted = groups.iter().map(|group| Some((shared_tag(group)?, group.len())));
    let counted: Vec<_> =
        counted.collect::<Option<_>>().ok_or_else(|| writer.uneven(other_names()))?;
    let ids = Vec::from_iter(rows.iter().map(|row| row.0.id));
    if write_any_tags(&ids, &counted, has_fields, &mut writer.out) {
        groups.iter().try_for_each(|group| payload(group, writer))?;
    }
    Ok(())
}

/// The tag of rows with one id, unless their checks differ. A row without a check takes the others'.
fn shared_tag<T>(rows: &[(Tag, T)]) -> Option<Tag> {
    let mut checks = rows.iter().filter_map(|row| row.0.check);
    let check = checks.next();
    checks.all(|other| Some(other) == check).then_some(Tag { id: rows[0].0.id, check })
}

/// Says whether a payload has to follow for each of the `groups`.
#[inline(never)]
fn write_any_tags(
    ids: &[u32],
    groups: &[(Tag, usize)],
    has_fields: bool,
    out: &mut Vec<u8>,
) -> bool {
    let index_of = |id: u32| groups.partition_point(|group| group.0.id < id);
    let mut tags = groups.iter().map(|group| group.0);
    if !has_fields && tags.clone().all(|tag| tag.check.is_none()) {
        write_units(ids, &[], out);
    } else if !has_fields && tags.all(|tag| tag.check.is_some() && tag.id < MAX_ID_IN_BITMAP) {
        let check_of = |id| groups[index_of(id)].0.check.unwrap_or_default();
        if begin_checked_units(&bitmap_of(ids.iter().copied()), check_of, out) {
            u32::write_column(ids, out);
        }
    } else {
        let indexes = Vec::from_iter(ids.iter().map(|&id| index_of(id) as u8));
        write_tags(groups.iter().copied(), &indexes, out);
        return true;
    }
    false
}
