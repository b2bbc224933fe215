//! Matches the parts of a value to the fields of a struct, a tuple or a variant.

use alloc::format;
use alloc::vec::Vec;

use super::RowBuilder;
use super::names::{about, under};
use crate::columns::Named;
use crate::dynamic::rows::{Row, RowFields};
use crate::dynamic::values::shapes::is_spelled_out;
use crate::schema::{Field, Fields, Kind, Missing, Type, Variants};
use crate::wire::stack::own_frame;
use crate::{Error, ErrorKind, Result, Value};

/// A value for the field with this id.
pub(super) struct Member<'v> {
    pub(super) id: u32,
    pub(super) value: &'v Value,
    origin: Origin<'v>,
}

/// Where a member stood in the value, for the path of an error.
enum Origin<'v> {
    Key(&'v Value),
    Position(usize),
    /// It is the whole value of a newtype, or an option that was left out.
    Nowhere,
}

impl Member<'_> {
    #[inline]
    pub(super) fn blame(&self, error: Error) -> Error {
        match self.origin {
            Origin::Key(key) => under(key, error),
            Origin::Position(index) => error.in_item(index),
            Origin::Nowhere => error,
        }
    }
}

/// The fields of a record, and what its type is called.
#[derive(Clone, Copy)]
pub(super) struct Shape<'s> {
    pub(super) fields: Fields<'s>,
    ty: Type<'s>,
    is_tuple: bool,
}

impl<'s> Shape<'s> {
    #[inline]
    pub(super) fn of(ty: Type<'s>) -> Result<Self> {
        match ty.kind()? {
            Kind::Tuple(fields) => Ok(Self { fields, ty, is_tuple: true }),
            Kind::Struct(fields) | Kind::Packed(fields) => Ok(Self { fields, ty, is_tuple: false }),
            _ => Err(Error::mismatch("a record", ty.brief())),
        }
    }
}

impl<'s: 'v, 'v> RowBuilder<'s> {
    #[inline]
    pub(super) fn record(&mut self, value: &'v Value, ty: Type<'s>) -> Result<Row<'v>> {
        self.fields(value, Shape::of(ty)?).map(Row::Record)
    }

    #[inline]
    pub(super) fn variant(
        &mut self,
        value: &'v Value,
        ty: Type<'s>,
        variants: Variants<'s>,
    ) -> Result<Row<'v>> {
        let (id, payload) = self.tag(value, ty, variants)?;
        let shape = variants.get(id).map(|it| Shape { fields: it.fields(), ty, is_tuple: false });
        let fields = match (shape, payload) {
            (Some(shape), Some((_, payload))) => self.fields(payload, shape),
            (Some(shape), None) => complete(Vec::new(), shape.fields)
                .and_then(|members| self.member_rows(members, shape.fields)),
            (None, Some((_, Value::Map(entries)))) => self.untyped_fields(entries),
            (None, Some((_, other))) => Err(Error::mismatch("fields by id", other.kind_name())),
            (None, None) => Ok(RowFields::default()),
        };
        fields.map(|fields| Row::Variant(variants.tag(id), fields)).map_err(|error| match payload {
            Some((key, _)) => under(key, error),
            None => error,
        })
    }

    /// The id of a variant, and its entry if it has a payload.
    #[inline]
    fn tag(
        &mut self,
        value: &'v Value,
        ty: Type<'s>,
        variants: Variants<'s>,
    ) -> Result<(u32, Option<&'v (Value, Value)>)> {
        own_frame(move || {
            let names = variants.iter().map(|it| (it.name(), it.id()));
            let mut id_of = |key| self.names.id_of(key, names.clone(), ErrorKind::UnknownVariant);
            let (id, entry) = match (value, value.as_map()) {
                (Value::String(_) | Value::Int(_), _) => (id_of(value)?, None),
                (_, Some([entry @ (key, _)])) => {
                    (id_of(key).map_err(|error| about(key, error))?, Some(entry))
                }
                (_, Some(entries)) => {
                    return Err(Error::wrong_length("one variant", entries.len()));
                }
                _ => {
                    let expected = format!("a variant of {}", ty.brief());
                    return Err(Error::mismatch(expected, value.kind_name()));
                }
            };
            self.memory +=
                2 * size_of::<Value>() + variants.get(id).map_or(0, |it| it.name().len());
            Ok((id, entry))
        })
    }

    #[inline]
    fn fields(&mut self, value: &'v Value, shape: Shape<'s>) -> Result<RowFields<'v>> {
        let members = self.members(value, shape)?;
        self.member_rows(members, shape.fields)
    }

    #[inline]
    fn member_rows(
        &mut self,
        members: Vec<Member<'v>>,
        fields: Fields<'s>,
    ) -> Result<RowFields<'v>> {
        self.nesting.enter()?;
        let mut rows = Vec::with_capacity(members.len());
        for member in members {
            let field = fields.get(member.id);
            self.memory += size_of::<Value>() + field.map_or(0, |field| field.name().len());
            let row = match field {
                Some(field) => self.row(member.value, field.ty()),
                None => self.untyped(member.value),
            };
            rows.push((member.id, row.map_err(|error| member.blame(error))?));
        }
        self.nesting.leave();
        Ok(RowFields { checks: fields.name_checks().into(), values: rows })
    }

    /// The parts of `value` in order of id, with none missing and none twice.
    #[inline]
    pub(super) fn members<'a>(
        &mut self,
        value: &'a Value,
        shape: Shape<'s>,
    ) -> Result<Vec<Member<'a>>> {
        own_frame(move || {
            let Shape { fields, ty, is_tuple } = shape;
            let (len, has_names) = (fields.iter().len(), fields.has_names());
            let only = fields.only_unnamed().filter(|_| !is_tuple);
            if let Some(only) = only.filter(|&only| !is_spelled_out(value, only)) {
                return Ok(alloc::vec![Member { id: only.id(), value, origin: Origin::Nowhere }]);
            }
            match value {
                Value::Map(entries) => {
                    let names = fields.iter().map(|it| (it.name(), it.id()));
                    let id_of =
                        |key: &_| self.names.id_of(key, names.clone(), ErrorKind::UnknownField);
                    complete(by_id(entries, id_of)?, fields)
                }
                Value::List(items) if !has_names && items.len() == len => {
                    let member = |(index, (field, value)): (_, (Field<'_>, _))| Member {
                        id: field.id(),
                        value,
                        origin: Origin::Position(index),
                    };
                    Ok(fields.iter().zip(items).enumerate().map(member).collect())
                }
                Value::List(items) if !has_names => {
                    Err(Error::wrong_length(format_args!("a list of {len}"), items.len()))
                }
                Value::Null if len == 0 => Ok(Vec::new()),
                _ => {
                    let form = match len {
                        0 => "null",
                        _ if has_names => "a map",
                        _ => "a list",
                    };
                    Err(Error::mismatch(
                        format_args!("{form} for {}", ty.brief()),
                        value.kind_name(),
                    ))
                }
            }
        })
    }
}

/// The entries of a map in order of id, with none twice.
pub(super) fn by_id<'v>(
    entries: &'v [(Value, Value)],
    mut id_of: impl FnMut(&Value) -> Result<u32>,
) -> Result<Vec<Member<'v>>> {
    let mut members = Vec::with_capacity(entries.len());
    for (key, value) in entries {
        let id = id_of(key).map_err(|error| about(key, error))?;
        members.push(Member { id, value, origin: Origin::Key(key) });
    }
    members.sort_by_key(|member| member.id);
    match members.windows(2).find(|pair| pair[0].id == pair[1].id) {
        Some(pair) => {
            let error = Error::new(ErrorKind::DuplicateKey, "this field is given twice");
            Err(pair[1].blame(error.about_key()))
        }
        None => Ok(members),
    }
}

/// Adds a `None` for each option that is left out, which reads the same and lets rows share columns.
#[inline]
fn complete<'v>(mut members: Vec<Member<'v>>, fields: Fields<'_>) -> Result<Vec<Member<'v>>> {
    let given = members.len();
    for field in fields.iter() {
        if members[..given].binary_search_by_key(&field.id(), |member| member.id).is_ok() {
            continue;
        }
        match field.when_missing() {
            Missing::Default => {}
            Missing::None => {
                members.push(Member {
                    id: field.id(),
                    value: &Value::Null,
                    origin: Origin::Nowhere,
                });
            }
            Missing::Error => {
                let message = format!("missing field `{}`", field.name());
                return Err(Error::new(ErrorKind::MissingField, message));
            }
        }
    }
    members.sort_by_key(|member| member.id);
    Ok(members)
}
