//! Reads a column as values, checking it against a type where there is one.

use alloc::vec::Vec;

use super::packed::packed_value;
use super::shapes::{is_spelled_out, list_of, whole_struct, without_keys};
use super::tagged::read_tagged;
use crate::columns::{
    ColumnHead, Counts, Entries, Floats, ListHead, Presence, ReadPrimitive, Source, Stored, Tag,
    heads, in_field,
};
use crate::dynamic::walk::{Builder, FieldRows, Job, read_items, walk};
use crate::schema::{Fields, Kind, Type, Variant};
use crate::typed::embedded::MessageRef;
use crate::wire::raw::OpenColumn;
use crate::wire::stack::own_frame;
use crate::{Error, Result, Value};

#[inline]
pub(super) fn read_values(
    column: ColumnHead,
    ty: Option<Type<'_>>,
    source: &mut Source<'_>,
) -> Result<Vec<Value>> {
    Expected::of(ty, source).read(column, source)
}

/// The items of a lone list of `item`.
#[inline]
#[cfg(feature = "file")]
pub(super) fn read_list(
    column: ColumnHead,
    item: Type<'_>,
    source: &mut Source<'_>,
) -> Result<Vec<Value>> {
    let column = source.expect(column, &[heads::Kind::List, heads::Kind::Bytes], "a list")?;
    let lists = &mut ListHead::parse(column, source)?;
    read_items(Expected::of(Some(item), source), lists, column, source).map(|all| all.items)
}

/// What the schema says that a column holds.
#[derive(Clone, Copy)]
struct Expected<'s> {
    /// `None` for a field that the schema lacks, and for the record of a variant.
    ty: Option<Type<'s>>,
    /// The variant whose record this is.
    variant: Option<Variant<'s>>,
    /// Whether the record of a variant has any field in the message.
    has_stored_fields: bool,
    /// As [`Options::tag_unknown`](crate::Options::tag_unknown).
    tags_unknown: bool,
}

impl<'s> Expected<'s> {
    #[inline]
    fn of(ty: Option<Type<'s>>, source: &Source<'_>) -> Self {
        Self { ty, variant: None, has_stored_fields: false, tags_unknown: source.tag_unknown }
    }

    #[inline]
    fn inner(self, ty: Option<Type<'s>>) -> Self {
        Self { ty, variant: None, ..self }
    }

    /// [`read`](Builder::read) has refused a type that has no kind.
    #[inline]
    fn kind(self) -> Option<Kind<'s>> {
        match self.variant {
            Some(variant) => Some(Kind::Struct(variant.fields())),
            None => self.ty?.kind().ok(),
        }
    }

    #[inline]
    fn fields(self) -> Option<Fields<'s>> {
        match self.kind()? {
            Kind::Struct(fields) | Kind::Tuple(fields) => Some(fields),
            _ => None,
        }
    }

    #[inline]
    fn field_name(self, id: u32) -> Option<&'s str> {
        let Kind::Struct(fields) = self.kind()? else { return None };
        fields.get(id).map(|field| field.name())
    }

    #[inline]
    fn variant_of(self, id: u32) -> Option<Variant<'s>> {
        let Kind::Enum(variants) = self.kind()? else { return None };
        variants.get(id)
    }

    /// The type inside this option, and whether that is an option too.
    #[inline]
    fn inside_option(self) -> Option<(Type<'s>, bool)> {
        let Kind::Option(inner) = self.kind()? else { return None };
        Some((inner, matches!(inner.kind(), Ok(Kind::Option(_)))))
    }

    /// The type inside this option, if a column with `head` has no level for the option. It needs
    /// none where every row is present.
    #[inline]
    fn inside_unstored_option(self, head: u8) -> Result<Option<Type<'s>>> {
        self.ty.map(Type::kind).transpose()?;
        Ok(match (self.inside_option(), head) {
            (Some((_, true)), heads::OUTER_OPTIONAL)
            | (Some((_, false)), heads::NONE..=heads::OUTER_OPTIONAL) => None,
            (inside, _) => inside.map(|(inner, _)| inner),
        })
    }

    /// What the items of this list are.
    #[inline]
    fn item(self, job: &Job<'_, '_, Value>) -> Result<Self> {
        let item =
            |kind: Kind<'s>| kind.item().ok_or_else(|| mismatch(job.column, self.ty, job.source));
        self.kind().map(item).transpose().map(|item| self.inner(item))
    }

    #[inline]
    fn read_as_present(self, column: ColumnHead, source: &mut Source<'_>) -> Result<Vec<Value>> {
        source.budget.spend_on::<Value>(column.rows)?;
        let values = source.wrapped(|source| self.read(column, source));
        values.map(|values| values.into_iter().map(|value| Some(value).into()).collect())
    }
}

impl<'de> Builder<'de> for Expected<'_> {
    type Row = Value;

    #[inline]
    fn read(self, column: ColumnHead, source: &mut Source<'de>) -> Result<Vec<Value>> {
        match self.inside_unstored_option(column.head())? {
            Some(inner) => self.inner(Some(inner)).read_as_present(column, source),
            None if self.ty.is_none() && self.tags_unknown => read_tagged(column, source),
            None => walk(self, column, source),
        }
    }

    #[inline]
    fn leaves(self, stored: &Stored<'de>, job: &mut Job<'_, 'de, Value>) -> Result<()> {
        read_leaves(stored, job.column, self.ty, job.source, job.out)
    }

    #[inline]
    fn begin_records(self, checks: &[u8], job: &mut Job<'_, 'de, Value>) -> Result<()> {
        match (self.fields(), self.ty) {
            (Some(fields), _) => job.source.verify_fields(&fields, checks),
            (None, Some(_)) => Err(mismatch(job.column, self.ty, job.source)),
            (None, None) => Ok(()),
        }
    }

    #[inline]
    fn field(self, id: u32) -> Self {
        self.inner(self.fields().and_then(|fields| fields.get(id)).map(|field| field.ty()))
    }

    #[inline]
    fn in_field(self, id: u32, error: Error) -> Error {
        match self.field_name(id) {
            Some(name) => in_field(error, name),
            None => error.in_item(id as usize),
        }
    }

    #[inline]
    fn records(
        self,
        _: &'de [u8],
        mut columns: FieldRows<Value>,
        job: &mut Job<'_, 'de, Value>,
    ) -> Result<()> {
        own_frame(move || {
            let (rows, mut keys) = (job.column.rows, Vec::with_capacity(columns.len()));
            for &(id, _) in &columns {
                let name = self.field_name(id);
                let key_size = size_of::<Value>() + name.map_or(0, str::len);
                job.source.budget.spend(key_size.saturating_mul(rows))?;
                keys.push(name.map_or_else(|| id.into(), Value::from));
            }
            let ids = columns.iter().map(|column| column.0);
            let whole =
                self.fields().filter(|fields| fields.iter().map(|field| field.id()).eq(ids));
            let is_tuple = matches!(self.kind(), Some(Kind::Tuple(_)));
            let only = whole.and_then(Fields::only_unnamed).filter(|_| self.tags_unknown);
            job.out.extend((0..rows).map(|_| {
                let values =
                    columns.iter_mut().map(|(_, values)| values.next().unwrap_or_default());
                let entries = Vec::from_iter(keys.iter().cloned().zip(values));
                // The fields of a newtype within this one would pass for its own.
                let is_ambiguous = only.is_some_and(|only| is_spelled_out(&entries[0].1, only));
                match whole {
                    Some(_) if is_tuple => without_keys(entries),
                    Some(fields) if !is_ambiguous => whole_struct(entries, fields),
                    _ => Value::Map(entries.into()),
                }
            }));
            Ok(())
        })
    }

    #[inline]
    fn present(self, presence: Presence<'de>, column: ColumnHead) -> Result<Self> {
        match (self.inside_option(), self.ty) {
            (Some((inner, true)), _) => Ok(self.inner(Some(inner))),
            // The type is no option, so every row must be present.
            (None, Some(ty)) => match presence.rows(column).position(|is_present| !is_present) {
                Some(row) => Err(Error::mismatch(ty.brief(), "`None`").in_row(row)),
                None => Ok(self),
            },
            _ => Ok(self),
        }
    }

    #[inline]
    fn option(self, head: u8, value: Option<Value>) -> Value {
        let is_outer = head == heads::OUTER_OPTIONAL
            && (self.ty.is_none() || matches!(self.inside_option(), Some((_, true))));
        if is_outer { value.into() } else { value.unwrap_or_default() }
    }

    #[inline]
    fn begin_variants(self, job: &mut Job<'_, 'de, Value>) -> Result<()> {
        match self.kind() {
            None | Some(Kind::Enum(_)) => Ok(()),
            Some(_) => Err(mismatch(job.column, self.ty, job.source)),
        }
    }

    #[inline]
    fn payload(self, tag: Tag, records: ColumnHead, source: &mut Source<'de>) -> Result<Self> {
        if let Some(Kind::Enum(variants)) = self.kind() {
            source.verify_variant(&variants, tag)?;
        }
        let variant = self.variant_of(tag.id);
        let key_size = size_of::<Value>() + variant.map_or(0, |variant| variant.name().len());
        source.budget.spend(key_size.saturating_mul(records.rows))?;
        let input = &mut { source.input };
        let (mut entries, _) = Entries::parse(input, records.head(), records.total())?;
        Ok(Self { ty: None, variant, has_stored_fields: entries.next(input)?.is_some(), ..self })
    }

    #[inline]
    fn in_variant(self, id: u32, error: Error) -> Error {
        match self.variant_of(id) {
            Some(variant) => error.in_field(variant.name()),
            None => error.in_item(id as usize),
        }
    }

    #[inline]
    fn variant(self, tag: Tag, record: Value) -> Value {
        let name = self.variant.map_or_else(|| tag.id.into(), |variant| variant.name().into());
        let fields = self.fields().filter(|fields| fields.iter().len() > 0);
        // With tags an empty map is left out, since it could pass for the value of a newtype's field.
        let has_fields = self.has_stored_fields || fields.is_some() && !self.tags_unknown;
        if has_fields { Value::Map(alloc::vec![(name, record)].into()) } else { name }
    }

    #[inline]
    fn lists(self, lists: &mut ListHead<'de>, job: &mut Job<'_, 'de, Value>) -> Result<()> {
        let item = self.item(job)?;
        let all = read_items(item, lists, job.column, job.source)?;
        // Each list is copied out of the items, and a map's entries once more. A lone list is not.
        let is_map = matches!(self.kind(), Some(Kind::Map(_)));
        let copies = usize::from(job.column.rows > 1) + 2 * usize::from(is_map);
        job.source.budget.foresee(size_of_val(&all.items[..]).saturating_mul(copies))?;
        split_lists(&all.lengths, all.items, self.kind(), job.out)
    }
}

#[inline]
fn read_leaves<'de>(
    stored: &Stored<'de>,
    column: ColumnHead,
    ty: Option<Type<'_>>,
    source: &mut Source<'de>,
    out: &mut Vec<Value>,
) -> Result<()> {
    own_frame(move || {
        let (kind, mut texts, mut spans) =
            (ty.map(Type::kind).transpose()?, OpenColumn::default(), Vec::new());
        let mut each = |value: &mut dyn FnMut(usize) -> Result<Value>| {
            (0..column.rows).try_for_each(|row| {
                value(row).map(|it| out.push(it)).map_err(|error| error.in_row(row))
            })
        };
        let first = column.skip();
        match (*stored, kind) {
            (Stored::Ints(ints), None) => each(&mut |row| Ok(ints.get(first + row).into())),
            (Stored::Ints(ints), Some(Kind::Int { signed, bits })) => {
                each(&mut |row| ints.get(first + row).fit(signed, bits).map(Value::from))
            }
            (Stored::Ints(ints), Some(Kind::Char)) => {
                each(&mut |row| char::get(&ints, first + row).map(|it| Value::String(it.into())))
            }
            (Stored::Bools(bools), None | Some(Kind::Bool)) => {
                each(&mut |row| Ok(bools.get(first + row).into()))
            }
            (Stored::Floats(floats @ Floats::F32(_)), None | Some(Kind::F64))
            | (Stored::Floats(floats), Some(Kind::F32)) => {
                each(&mut |row| floats.get_f32(first + row).map(Value::from))
            }
            (Stored::Floats(floats), None | Some(Kind::F64)) => {
                each(&mut |row| floats.get_f64(first + row).map(Value::from))
            }
            (Stored::Packed(packed), None | Some(Kind::Packed(_))) => {
                each(&mut |row| packed_value(&packed, first + row, ty, source))
            }
            (Stored::Text(mut text), None | Some(Kind::Text)) => {
                text.split(column, source, &mut texts)?;
                each(&mut |row| Ok(texts.at(row).into()))
            }
            (Stored::Embedded(all), None | Some(Kind::Serde)) => {
                all.split(column, source, &mut spans)?;
                each(&mut |row| MessageRef(Some(spans[row])).parse(source))
            }
            (Stored::Bytes(all), _)
                if kind.is_none_or(|kind| kind.item().is_some_and(Type::is_byte)) =>
            {
                all.split(column, source, &mut spans)?;
                each(&mut |row| {
                    Kind::check_len(kind, spans[row].len())
                        .map(|()| Value::Bytes(spans[row].into()))
                })
            }
            (Stored::Bytes(all), _) => {
                Expected::of(ty, source).lists(&mut all.into(), &mut Job { column, source, out })
            }
            _ => Err(mismatch(column, ty, source)),
        }
    })
}

#[inline]
fn mismatch(column: ColumnHead, ty: Option<Type<'_>>, source: &Source<'_>) -> Error {
    source.unexpected(column.head(), ty.map(Type::brief).unwrap_or_default())
}

#[inline]
fn split_lists(
    lengths: &Counts<'_>,
    items: Vec<Value>,
    kind: Option<Kind<'_>>,
    out: &mut Vec<Value>,
) -> Result<()> {
    own_frame(move || {
        let mut items = items.into_iter();
        for (row, len) in lengths.iter().enumerate() {
            // A lone list keeps the vector, which saves a copy of it all.
            let list: Vec<Value> = if row == 0 && len == items.len() {
                core::mem::take(&mut items).collect()
            } else {
                items.by_ref().take(len).collect()
            };
            let list = Kind::check_len(kind, len).and_then(|()| match kind {
                Some(Kind::Map(_)) => {
                    Ok(Value::Map(list.into_iter().map(entry).collect::<Result<Vec<_>>>()?.into()))
                }
                _ => Ok(list_of(list, kind.and_then(Kind::item))),
            });
            out.push(list.map_err(|error| error.in_row(row))?);
        }
        Ok(())
    })
}

#[inline]
fn entry(pair: Value) -> Result<(Value, Value)> {
    let Value::List(pair) = pair else {
        return Err(Error::mismatch("a key and a value", "another record"));
    };
    let mut pair = pair.into_iter();
    Ok((pair.next().unwrap_or_default(), pair.next().unwrap_or_default()))
}
