//! Checks lists, arrays, sets and maps against their types.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::RowBuilder;
use super::names::{about, under};
use super::records::Shape;
use super::scalars::integer;
use crate::columns::{SortKeys, Writer};
use crate::dynamic::rows::{Row, RowFields, write_rows};
use crate::dynamic::values::shapes::innermost;
use crate::schema::{Kind, Type};
use crate::text::from_base64;
use crate::wire::limits;
use crate::wire::stack::own_frame;
use crate::{Error, ErrorKind, Result, Value};

/// The items of a list, which are bytes if its type's are.
pub(super) enum Items<'v> {
    Values(&'v [Value]),
    Bytes(Cow<'v, [u8]>),
}

impl<'v> Items<'v> {
    /// Checks the length of an array too.
    #[inline]
    pub(super) fn of(value: &'v Value, ty: Type<'_>, item: Type<'_>) -> Result<Self> {
        own_frame(move || {
            let items = match (value, item.is_byte()) {
                (Value::List(items), false) => Self::Values(items),
                (Value::List(items), true) => {
                    let byte = |(index, item)| {
                        let byte = integer(item, false, 8).and_then(|it| it.narrow::<u8>("u8"));
                        byte.map_err(|error| error.in_item(index))
                    };
                    Self::Bytes(items.iter().enumerate().map(byte).collect::<Result<_>>()?)
                }
                (Value::Bytes(bytes), true) => Self::Bytes(bytes.into()),
                (Value::String(text), true) => Self::Bytes(
                    from_base64(text)
                        .ok_or_else(|| Error::mismatch("bytes", "a string that is not base64"))?
                        .into(),
                ),
                _ => return Err(Error::mismatch(ty.brief(), value.kind_name())),
            };
            let len = match &items {
                Self::Values(values) => values.len(),
                Self::Bytes(bytes) => bytes.len(),
            };
            Kind::check_len(ty.kind().ok(), len).map(|()| items)
        })
    }
}

impl<'s: 'v, 'v> RowBuilder<'s> {
    #[inline]
    pub(super) fn list(
        &mut self,
        value: &'v Value,
        ty: Type<'s>,
        item: Type<'s>,
    ) -> Result<Row<'v>> {
        let list = match (value, ty.kind()?) {
            (Value::Map(entries), Kind::Map(_)) => self.map(entries, item)?,
            _ => match Items::of(value, ty, item)? {
                Items::Bytes(bytes) => Row::Bytes(bytes),
                Items::Values(values) => self.items(values, |this, value| this.row(value, item))?,
            },
        };
        self.check_keys(list, value, ty)
    }

    pub(super) fn items<'a>(
        &mut self,
        values: &'a [Value],
        row: impl Fn(&mut Self, &'a Value) -> Result<Row<'a>>,
    ) -> Result<Row<'a>> {
        self.nesting.enter()?;
        let mut rows = limits::with_capacity(values.len())?;
        for (index, value) in values.iter().enumerate() {
            rows.push(row(self, value).map_err(|error| error.in_item(index))?);
        }
        self.nesting.leave();
        Ok(Row::list(rows))
    }

    #[inline]
    fn map(&mut self, entries: &'v [(Value, Value)], pair: Type<'s>) -> Result<Row<'v>> {
        let fields = Shape::of(pair)?.fields;
        let Some((keys, values)) = fields.get(0).zip(fields.get(1)) else {
            return Err(Error::mismatch("a key and a value", pair.brief()));
        };
        let mut rows = limits::with_capacity(entries.len())?;
        self.nesting.enter()?;
        for (key, value) in entries {
            self.nesting.enter()?;
            self.memory += 3 * size_of::<Value>();
            let first = self.key(key, keys.ty()).map_err(|error| about(key, error))?;
            let second = self.row(value, values.ty()).map_err(|error| under(key, error))?;
            rows.push(Row::Record(RowFields::unchecked(alloc::vec![(0, first), (1, second)])));
            self.nesting.leave();
        }
        self.nesting.leave();
        Ok(Row::list(rows))
    }

    /// JSON has only strings for keys, and spells any other in one.
    #[inline]
    fn key(&mut self, key: &'v Value, ty: Type<'s>) -> Result<Row<'v>> {
        own_frame(move || {
            let is_spelled = |text: &&str| match innermost(ty) {
                Some(Kind::Text | Kind::Char | Kind::Serde) => false,
                Some(Kind::Enum(_)) => text.starts_with('{') || *text == "null",
                kind => *text == "null" || !kind.and_then(Kind::item).is_some_and(Type::is_byte),
            };
            match key
                .as_str()
                .filter(is_spelled)
                .and_then(|text| self.options.parse_text(text).ok())
            {
                Some(spelled) => self.row(&spelled, ty).map(Row::into_owned),
                None => self.row(key, ty),
            }
        })
    }

    /// Refuses a key that is given twice, and sorts the keys if that is asked for. Keys are the same
    /// if they are stored the same, however `value` spells them.
    #[inline]
    fn check_keys(&mut self, mut list: Row<'v>, value: &Value, ty: Type<'_>) -> Result<Row<'v>> {
        own_frame(move || {
            let (is_map, what) = match ty.kind()? {
                Kind::Map(_) => (true, "this key is given twice"),
                Kind::Set(_) => (false, "this item is in the set twice"),
                _ => return Ok(list),
            };
            let repeat = match &mut list {
                Row::Bytes(bytes) => {
                    let repeat = first_repeat(bytes.iter());
                    if self.options.sort_maps {
                        bytes.to_mut().sort_unstable();
                    }
                    repeat
                }
                Row::List { items: rows, .. } if rows.len() > 1 => {
                    let write_key = |index: usize, writer: &mut Writer| match &rows[index] {
                        Row::Record(pair) if is_map && !pair.values.is_empty() => {
                            write_rows(&[&pair.values[0].1], writer)
                        }
                        item => write_rows(&[item], writer),
                    };
                    let writer = &mut Writer::new(Vec::new(), &self.options);
                    let keys = SortKeys::new(rows.len(), writer, &write_key)?;
                    if self.options.sort_maps {
                        let take = |index| core::mem::replace(&mut rows[index], Row::None);
                        *rows = keys.order().into_iter().map(take).collect();
                    }
                    first_repeat((0..rows.len()).map(|index| keys.get(index)))
                }
                _ => None,
            };
            let Some(index) = repeat else { return Ok(list) };
            let error = Error::new(ErrorKind::DuplicateKey, what);
            Err(match value {
                Value::Map(entries) => about(&entries[index].0, error),
                _ => error.in_item(index),
            })
        })
    }
}

fn first_repeat<T: Eq + core::hash::Hash>(mut items: impl Iterator<Item = T>) -> Option<usize> {
    let mut seen = HashSet::new();
    items.position(|item| !seen.insert(item))
}
