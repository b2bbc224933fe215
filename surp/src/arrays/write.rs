//! Writes rows of an array, which has been checked, as a column.

use alloc::vec::Vec;
use core::ops::Range;

use super::array::{Array, Field};
use super::check::require;
use super::packed::write_packed;
use crate::columns::{
    Iterated, Named, Primitive, Tag, Wide, Writer, among, gather_leaf, heads, uneven_fields,
    write_blocks, write_groups, write_presence, write_spans, write_texts,
};
use crate::schema::{Fields, Kind, Type, Variants};
use crate::wire::stack::own_frame;
use crate::{Error, ErrorKind, Result};

/// Writes from 1 to 256 `rows`. `ty` only gives the name checks, so it need not fit the array.
#[inline]
pub(super) fn write_array(
    array: &Array,
    ty: Option<Type<'_>>,
    rows: &[usize],
    writer: &mut Writer,
) -> Result<()> {
    match array {
        Array::Option { validity, values } => writer.wrapped(|writer| {
            let present = Vec::from_iter(rows.iter().map(|&row| validity.at(row)));
            let is_outer = matches!(**values, Array::Option { .. });
            if !write_presence(is_outer, &mut writer.out, |out| bool::write_column(&present, out)) {
                return Ok(());
            }
            let rows = Vec::from_iter(rows.iter().copied().filter(|&row| validity.at(row)));
            write_array(values, ty, &rows, writer)
                .map_err(|error| among(present.iter().copied(), error))
        }),
        Array::Record { fields, .. } => {
            let known = match inside_options(ty) {
                Some(Kind::Struct(known) | Kind::Tuple(known)) => Some(known),
                _ => None,
            };
            write_records(fields, known, rows, writer)
        }
        Array::Enum { ids, offsets, .. } => {
            let known =
                if let Some(Kind::Enum(known)) = inside_options(ty) { Some(known) } else { None };
            let tag = |id| known.map_or(Tag { id, check: None }, |known| known.tag(id));
            let rows = Vec::from_iter(rows.iter().map(|&row| (tag(ids[row]), offsets[row])));
            write_variants(array, known, &rows, writer)
        }
        Array::List { offsets, items } => {
            let spans = Vec::from_iter(rows.iter().map(|&row| span(offsets, row)));
            write_lists(items, inside_options(ty).and_then(Kind::item), &spans, writer)
        }
        _ => write_leaves(array, rows, writer),
    }
}

#[inline]
fn inside_options(ty: Option<Type<'_>>) -> Option<Kind<'_>> {
    /// A type can be an option of itself.
    const MOST: usize = 64;
    let kinds = core::iter::successors(ty?.kind().ok(), |kind| match *kind {
        Kind::Option(inner) => inner.kind().ok(),
        _ => None,
    });
    kinds.take(MOST).last()
}

#[inline]
fn span(offsets: &[i64], row: usize) -> Range<usize> {
    offsets[row] as usize..offsets[row + 1] as usize
}

#[inline]
fn write_leaves(array: &Array, rows: &[usize], writer: &mut Writer) -> Result<()> {
    own_frame(move || {
        fn primitives<T: Primitive>(rows: &[usize], get: impl Fn(usize) -> T, out: &mut Vec<u8>) {
            gather_leaf(rows, |&row| get(row), |values| T::write_column(values, out));
        }
        let (dedup, out) = (writer.options.dedup, &mut writer.out);
        match_numbers! { @ array, values, primitives(rows, |row| values[row], out), [U8 U16 U32 U64 I8 I16 I32 I64 F32 F64],
            Array::Bool(bits) => primitives(rows, |row| bits.at(row), out),
            Array::U128(values) => Wide::write_block(&Vec::from_iter(rows.iter().map(|&row| &values[row])), out)?,
            Array::I128(values) => Wide::write_block(&Vec::from_iter(rows.iter().map(|&row| &values[row])), out)?,
            Array::Text { offsets, text } => {
                gather_leaf(rows, |&row| &text.as_bytes()[span(offsets, row)], |rows| write_texts(rows, dedup, out));
            }
            Array::Serde { offsets, messages } if rows.iter().all(|&row| !span(offsets, row).is_empty()) => {
                gather_leaf(rows, |&row| &messages[span(offsets, row)], |rows| write_spans(heads::EMBEDDED, rows, out));
            }
            Array::Packed { .. } => write_packed(array, rows.iter().copied(), out)?,
            _ => require(false, "a placeholder stands where a value is needed")?,
        }
        Ok(())
    })
}

#[inline]
fn write_records(
    fields: &[Field],
    known: Option<Fields<'_>>,
    rows: &[usize],
    writer: &mut Writer,
) -> Result<()> {
    let has = |field: &Field, row: usize| field.stored.as_ref().is_none_or(|stored| stored.at(row));
    let is_even = |field: &Field| {
        field.stored.is_none() || rows.iter().all(|&row| has(field, row) == has(field, rows[0]))
    };
    if !fields.iter().all(is_even) {
        return Err(writer.uneven(uneven_fields()));
    }
    let stored = Vec::from_iter(fields.iter().filter(|field| has(field, rows[0])));
    let checks = known.map_or(&[][..], Fields::name_checks);
    writer.record_of(stored.iter().map(|field| field.id), checks, |index, writer| {
        let Field { id, values, .. } = stored[index];
        let ty = known.and_then(|known| known.get(*id)).map(|field| field.ty());
        write_array(values, ty, rows, writer).map_err(|error| error.in_item(*id as usize))
    })
}

/// `rows` has the tag and the offset of each.
#[inline]
fn write_variants(
    array: &Array,
    known: Option<Variants<'_>>,
    rows: &[(Tag, i64)],
    writer: &mut Writer,
) -> Result<()> {
    let fields = |&(tag, offset): &(Tag, i64)| match array.field(tag.id) {
        Some(Array::Record { len, fields }) if (0..*len as i64).contains(&offset) => Ok(fields),
        _ => Err(Error::new(ErrorKind::InvalidValue, "a variant has no such row in its payload")),
    };
    let has_fields =
        rows.iter().try_fold(false, |any, row| fields(row).map(|it| any || !it.is_empty()))?;
    write_groups(rows, has_fields, writer, |group, writer| match fields(&group[0])? {
        fields if fields.is_empty() => {
            writer.record_head(0);
            Ok(())
        }
        fields => {
            let known = known.and_then(|known| known.get(group[0].0.id)).map(|it| it.fields());
            write_records(
                fields,
                known,
                &Vec::from_iter(group.iter().map(|row| row.1 as usize)),
                writer,
            )
        }
    })
}

/// Writes the lists that are these `spans` of `items`.
#[inline]
pub(super) fn write_lists(
    items: &Array,
    item: Option<Type<'_>>,
    spans: &[Range<usize>],
    writer: &mut Writer,
) -> Result<()> {
    fn slices<'a, T>(values: &'a [T], spans: &[Range<usize>]) -> Vec<&'a [T]> {
        spans.iter().map(|span| &values[span.clone()]).collect()
    }
    fn run(
        spans: &[Range<usize>],
        writer: &mut Writer,
        write: impl FnOnce(usize, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        match writer.begin_run(spans, Range::len)? {
            0 => Ok(()),
            total => write(total, &mut writer.out),
        }
    }
    fn primitives<T: Primitive>(
        values: &[T],
        spans: &[Range<usize>],
        writer: &mut Writer,
    ) -> Result<()> {
        run(spans, writer, |total, out| {
            T::write_joined(&slices(values, spans), total, out);
            Ok(())
        })
    }
    let rows = spans.iter().cloned().flatten();
    match_numbers! { @ items, values, primitives(values, spans, writer), [U16 U32 U64 I8 I16 I32 I64 F32 F64],
        Array::U8(bytes) => {
            write_spans(heads::BYTES, &slices(bytes, spans), &mut writer.out);
            Ok(())
        }
        Array::Bool(bits) => run(spans, writer, |total, out| {
            bool::write_run(&Iterated(rows.map(|row| bits.at(row))), total, out);
            Ok(())
        }),
        Array::Packed { .. } => run(spans, writer, |_, out| write_packed(items, rows, out)),
        _ => write_blocks(&Vec::from_iter(spans), Range::clone, 0, writer, &|rows, writer| write_array(items, item, rows, writer)),
    }
}
