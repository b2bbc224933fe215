//! Decodes a message to a [`Value`], with a schema to give the names.

use alloc::vec::{IntoIter, Vec};

use super::model::Schema;
use super::types::{Fields, Kind, Type, Variants};
use crate::columns::node::{self, Node, packed_numbers, read_column, to_value};
use crate::columns::record::in_field;
use crate::columns::source::Source;
use crate::wire::header::{self, Mode};
use crate::{Error, ErrorKind, Options, Result, Value};

impl Schema {
    /// Reads a schema-mode message of this type as a [`Value`] with names.
    ///
    /// Structs, tuples and enums look as serde would show them, and a list of `u8` is bytes. The
    /// value shows what is stored: a field that the message lacks is left out, and an id that the
    /// schema lacks stays an integer. A value of another kind than the schema's is an error.
    ///
    /// ```
    /// #[derive(surp::Encode)]
    /// enum Shape {
    ///     Dot,
    ///     Circle { radius: u32 },
    /// }
    ///
    /// let shapes = [Shape::Dot, Shape::Circle { radius: 2 }];
    /// let value = surp::Schema::of::<[Shape]>().decode(&surp::encode(&shapes)?)?;
    ///
    /// assert_eq!(value.to_string(), r#"["Dot", {"Circle": {"radius": 2}}]"#);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn decode(&self, bytes: &[u8]) -> Result<Value> {
        Options::new().decode_with_schema(self, bytes)
    }
}

impl Options {
    /// Like [`Schema::decode`], with these limits. Each name handed out counts against
    /// [`max_alloc`](Self::max_alloc).
    ///
    /// ```
    /// let (schema, bytes) = (surp::Schema::of::<[u16]>(), surp::encode(&[7u16; 1000])?);
    /// let error = surp::Options::new().max_alloc(100).decode_with_schema(&schema, &bytes).unwrap_err();
    /// assert_eq!(error.kind(), surp::ErrorKind::MemoryLimit);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn decode_with_schema(&self, schema: &Schema, bytes: &[u8]) -> Result<Value> {
        self.name_message(bytes, |namer, node| namer.value(node, schema.root()))
    }

    /// For a message that holds a list of the schema's type.
    #[cfg(feature = "std")]
    pub(crate) fn decode_list_with_schema(
        &self,
        schema: &Schema,
        bytes: &[u8],
    ) -> Result<Vec<Value>> {
        self.name_message(bytes, |namer, node| namer.items(node, schema.root()))
    }

    fn name_message<'de, T>(
        &self,
        bytes: &'de [u8],
        name: impl FnOnce(&mut Namer<'_, 'de>, Node<'de>) -> Result<T>,
    ) -> Result<T> {
        self.read_message(header::open_whole(bytes, Mode::Schema)?, |source| {
            let node = read_column(source.chunk(1)?, source)?.swap_remove(0);
            name(&mut Namer { source }, node)
        })
    }
}

/// Turns nodes into values.
struct Namer<'a, 'de> {
    source: &'a mut Source<'de>,
}

impl<'de> Namer<'_, 'de> {
    fn value(&mut self, node: Node<'de>, ty: Type<'_>) -> Result<Value> {
        self.source.nesting.check_stack()?;
        match (ty.kind()?, node) {
            (Kind::Option(inner), node) => self.option(node, inner),
            (_, Node::Outer(Some(node))) => self.value(*node, ty),
            (Kind::Char, Node::Int(code)) => {
                let code: u32 = code.narrow("char")?;
                let c = char::from_u32(code).ok_or_else(|| Error::out_of_range(code, "char"))?;
                Ok(Value::String(c.into()))
            }
            (Kind::Bool, node @ Node::Bool(_))
            | (Kind::Int { .. }, node @ Node::Int(_))
            | (Kind::F32 | Kind::F64, node @ (Node::F32(_) | Node::F64(_)))
            | (Kind::Text, node @ Node::Text(_))
            | (Kind::Serde, node @ Node::Embedded(_)) => to_value(node, self.source),
            (Kind::List(item) | Kind::Array(item, _) | Kind::Set(item), node) => match node {
                Node::Bytes(_) if is_byte(item) => to_value(node, self.source),
                _ => Ok(list_of(self.items(node, item)?, item)),
            },
            (Kind::Map(pair), node) => {
                let entries = self.items(node, pair)?.into_iter().map(entry);
                Ok(Value::Map(entries.collect::<Result<Vec<_>>>()?.into()))
            }
            (Kind::Tuple(fields), Node::Record(stored)) => self.tuple(stored, fields),
            (Kind::Struct(fields), Node::Record(stored)) => self.record(stored, fields),
            (Kind::Enum(variants), Node::Variant(id, stored)) => self.variant(id, stored, variants),
            (Kind::Packed(_), Node::Packed { layout, row }) => {
                let mut numbers = packed_numbers(layout, row, self.source)?.into_iter();
                let value = self.packed(&mut numbers, ty)?;
                numbers.next().map_or(Ok(value), |_| Err(other_packed_layout()))
            }
            (_, node) => Err(Error::mismatch(ty.brief(), kind_of(&node))),
        }
    }

    fn option(&mut self, node: Node<'de>, inner: Type<'_>) -> Result<Value> {
        // A level of option need not take any input, so it is paid for here.
        self.source.budget.spend_on::<Value>(1)?;
        let is_outer = matches!(inner.kind()?, Kind::Option(_));
        self.source.nesting.enter_wrapper()?;
        let value = match node {
            Node::Outer(None) => Value::Null,
            Node::None if !is_outer => Value::Null,
            Node::Outer(Some(node)) if is_outer => Some(self.value(*node, inner)?).into(),
            Node::Outer(Some(node)) => self.option(*node, inner)?,
            node => Some(self.value(node, inner)?).into(),
        };
        self.source.nesting.leave_wrapper();
        Ok(value)
    }

    fn items(&mut self, list: Node<'de>, item: Type<'_>) -> Result<Vec<Value>> {
        let nodes = match list {
            Node::List(nodes) => nodes,
            Node::Bytes(bytes) => {
                self.source.budget.spend_on::<Node<'_>>(bytes.len())?;
                Node::items_of(&bytes)
            }
            other => return Err(Error::mismatch("a list", kind_of(&other))),
        };
        let mut items = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.into_iter().enumerate() {
            items.push(self.value(node, item).map_err(|error| error.in_item(index))?);
        }
        Ok(items)
    }

    fn tuple(&mut self, stored: node::Fields<'de>, fields: Fields<'_>) -> Result<Value> {
        let is_whole = stored.iter().map(|field| field.0 as usize).eq(0..fields.iter().len());
        let mut entries = Vec::with_capacity(stored.len());
        for (id, node) in stored {
            let value = match fields.get(id) {
                Some(field) => self.value(node, field.ty()),
                None => to_value(node, self.source),
            };
            entries.push((id.into(), value.map_err(|error| error.in_item(id as usize))?));
        }
        Ok(if is_whole { without_keys(entries) } else { Value::Map(entries.into()) })
    }

    fn record(&mut self, stored: node::Fields<'de>, fields: Fields<'_>) -> Result<Value> {
        let is_whole = stored.iter().map(|field| field.0).eq(fields.iter().map(|field| field.id()));
        let mut entries = Vec::with_capacity(stored.len());
        for (id, node) in stored {
            entries.push(match fields.get(id) {
                Some(field) => {
                    let value = self.value(node, field.ty());
                    (
                        self.name(field.name())?,
                        value.map_err(|error| in_field(error, field.name()))?,
                    )
                }
                None => (
                    id.into(),
                    to_value(node, self.source).map_err(|error| error.in_item(id as usize))?,
                ),
            });
        }
        Ok(if is_whole { whole_struct(entries, fields) } else { Value::Map(entries.into()) })
    }

    fn variant(
        &mut self,
        id: u32,
        stored: node::Fields<'de>,
        variants: Variants<'_>,
    ) -> Result<Value> {
        let Some(variant) = variants.get(id) else {
            return to_value(Node::Variant(id, stored), self.source);
        };
        let (name, fields) = (self.name(variant.name())?, variant.fields());
        if stored.is_empty() && fields.iter().len() == 0 {
            return Ok(name);
        }
        let payload =
            self.record(stored, fields).map_err(|error| error.in_field(variant.name()))?;
        Ok(Value::Map(alloc::vec![(name, payload)].into()))
    }

    /// Takes one `ty` from the numbers of a packed row.
    fn packed(&mut self, numbers: &mut IntoIter<Value>, ty: Type<'_>) -> Result<Value> {
        // An empty array takes no numbers, so only the limits bound these two loops.
        self.source.budget.spend_on::<Value>(1)?;
        self.source.nesting.enter_wrapper()?;
        let value = match (ty.kind()?, numbers.as_slice().first()) {
            (Kind::Int { .. }, Some(Value::Int(_) | Value::BigUint(_)))
            | (Kind::F32, Some(Value::F32(_)))
            | (Kind::F64, Some(Value::F64(_))) => numbers.next().unwrap_or_default(),
            (Kind::Array(item, len), _) => {
                list_of((0..len).map(|_| self.packed(numbers, item)).collect::<Result<_>>()?, item)
            }
            (Kind::Packed(fields), _) => {
                let mut entries = Vec::new();
                for field in fields.iter() {
                    entries.push((self.name(field.name())?, self.packed(numbers, field.ty())?));
                }
                whole_struct(entries, fields)
            }
            _ => return Err(other_packed_layout()),
        };
        self.source.nesting.leave_wrapper();
        Ok(value)
    }

    fn name(&mut self, name: &str) -> Result<Value> {
        self.source.budget.spend(size_of::<Value>() + name.len()).map(|()| name.into())
    }
}

fn is_byte(ty: Type<'_>) -> bool {
    matches!(ty.kind(), Ok(Kind::Int { signed: false, bits: 8 }))
}

fn list_of(items: Vec<Value>, item: Type<'_>) -> Value {
    let byte = |item: &Value| u8::try_from(item.as_u64()?).ok();
    match is_byte(item).then(|| items.iter().map(byte).collect()) {
        Some(Some(bytes)) => Value::Bytes(bytes),
        _ => Value::List(items.into()),
    }
}

/// As serde shows a struct: a newtype is its field, and a tuple struct is a tuple.
fn whole_struct(mut entries: Vec<(Value, Value)>, fields: Fields<'_>) -> Value {
    match &fields.1.items[..] {
        [first, ..] if !first.is_positional() => Value::Map(entries.into()),
        [_] => entries.swap_remove(0).1,
        _ => without_keys(entries),
    }
}

fn without_keys(entries: Vec<(Value, Value)>) -> Value {
    if entries.is_empty() {
        return Value::Null;
    }
    Value::List(entries.into_iter().map(|entry| entry.1).collect::<Vec<_>>().into())
}

fn entry(pair: Value) -> Result<(Value, Value)> {
    let Value::List(pair) = pair else {
        return Err(Error::mismatch("a key and a value", "another record"));
    };
    let mut pair = pair.into_iter();
    Ok((pair.next().unwrap_or_default(), pair.next().unwrap_or_default()))
}

fn kind_of(node: &Node<'_>) -> &'static str {
    match node {
        Node::Int(_) => "integer",
        Node::Bool(_) => "boolean",
        Node::F32(_) | Node::F64(_) => "float",
        Node::Text(_) => "string",
        Node::Bytes(_) => "bytes",
        Node::Embedded(_) => "serde value",
        Node::Packed { .. } => "packed record",
        Node::Record(_) => "record",
        Node::Variant(..) => "variant",
        Node::List(_) => "list",
        Node::None | Node::Outer(None) => "`None`",
        Node::Outer(Some(_)) => "option",
    }
}

fn other_packed_layout() -> Error {
    Error::new(ErrorKind::TypeMismatch, "the stored packed record has other fields than the schema")
}
