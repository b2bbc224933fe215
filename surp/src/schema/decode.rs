//! Decodes a message to a [`Value`], with a schema to give the names.

use alloc::vec::{IntoIter, Vec};

use super::Schema;
use super::model::{Body, Field, Leaf, ListKind, MAX_WRAPPERS, Members, Type, Variant};
use super::text::Brief;
use crate::columns::node::{Fields, Node, packed_numbers, read_column, to_value};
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

    /// `ty` without the wrappers that store nothing.
    fn stored<'a>(&'a self, mut ty: &'a Type) -> Result<&'a Type> {
        for _ in 0..MAX_WRAPPERS {
            let Type::Named(index) = ty else { return Ok(ty) };
            match &self.definitions[*index].body {
                Body::Transparent(inner) | Body::Checked(inner) => ty = inner,
                _ => return Ok(ty),
            }
        }
        let message = format_args!("the schema wraps a type more than {MAX_WRAPPERS} times");
        Err(Error::new(ErrorKind::InvalidSchema, message))
    }
}

impl Options {
    /// Like [`Schema::decode`], with these limits. Each name handed out counts against
    /// [`max_alloc`](Self::max_alloc).
    pub fn decode_with_schema(&self, schema: &Schema, bytes: &[u8]) -> Result<Value> {
        self.name_message(schema, bytes, |namer, node| namer.value(node, &schema.root))
    }

    /// For a message that holds a list of the schema's type.
    #[cfg(feature = "std")]
    pub(crate) fn decode_list_with_schema(
        &self,
        schema: &Schema,
        bytes: &[u8],
    ) -> Result<Vec<Value>> {
        self.name_message(schema, bytes, |namer, node| namer.items(node, &schema.root))
    }

    fn name_message<'de, T>(
        &self,
        schema: &Schema,
        bytes: &'de [u8],
        name: impl FnOnce(&mut Namer<'_, 'de>, Node<'de>) -> Result<T>,
    ) -> Result<T> {
        self.read_message(header::open_whole(bytes, Mode::Schema)?, |source| {
            let node = read_column(source.chunk(1)?, source)?.swap_remove(0);
            name(&mut Namer { schema, source }, node)
        })
    }
}

/// Turns nodes into values.
struct Namer<'a, 'de> {
    schema: &'a Schema,
    source: &'a mut Source<'de>,
}

impl<'de> Namer<'_, 'de> {
    fn value(&mut self, node: Node<'de>, ty: &Type) -> Result<Value> {
        self.source.nesting.check_stack()?;
        match (self.schema.stored(ty)?, node) {
            (Type::Option(inner), node) => self.option(node, inner),
            (ty, Node::Outer(Some(node))) => self.value(*node, ty),
            (&Type::Leaf(leaf), node) => self.leaf(node, leaf),
            (Type::List(kind, item), node) => self.list(node, *kind, item),
            (Type::Tuple(types), Node::Record(stored)) => self.tuple(stored, types),
            (ty @ Type::Named(index), node) => {
                self.named(node, &self.schema.definitions[*index].body, ty)
            }
            (ty, node) => Err(self.mismatch(ty, &node)),
        }
    }

    fn named(&mut self, node: Node<'de>, body: &Body, ty: &Type) -> Result<Value> {
        match (body, node) {
            (Body::Struct(fields), Node::Record(stored)) => self.record(stored, fields),
            (Body::Enum(variants), Node::Variant(id, stored)) => self.variant(id, stored, variants),
            (Body::Packed(_), Node::Packed { layout, row }) => {
                let mut numbers = packed_numbers(layout, row, self.source)?.into_iter();
                let value = self.packed(&mut numbers, ty)?;
                numbers.next().map_or(Ok(value), |_| Err(other_packed_layout()))
            }
            (_, node) => Err(self.mismatch(ty, &node)),
        }
    }

    fn option(&mut self, node: Node<'de>, inner: &Type) -> Result<Value> {
        // A level of option need not take any input, so it is paid for here.
        self.source.budget.spend_on::<Value>(1)?;
        let is_outer = matches!(self.schema.stored(inner)?, Type::Option(_));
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

    fn leaf(&mut self, node: Node<'de>, leaf: Leaf) -> Result<Value> {
        match (leaf, &node) {
            (Leaf::Char, Node::Int(code)) => {
                let code: u32 = code.narrow("char")?;
                let c = char::from_u32(code).ok_or_else(|| Error::out_of_range(code, "char"))?;
                Ok(Value::String(c.into()))
            }
            (Leaf::Bool, Node::Bool(_))
            | (Leaf::Int { .. }, Node::Int(_))
            | (Leaf::F32 | Leaf::F64, Node::F32(_) | Node::F64(_))
            | (Leaf::Text, Node::Text(_))
            | (Leaf::Serde, Node::Embedded(_)) => to_value(node, self.source),
            _ => Err(self.mismatch(&Type::Leaf(leaf), &node)),
        }
    }

    fn list(&mut self, node: Node<'de>, kind: ListKind, item: &Type) -> Result<Value> {
        if matches!(node, Node::Bytes(_)) && *self.schema.stored(item)? == Type::BYTE {
            return to_value(node, self.source);
        }
        let items = self.items(node, item)?;
        match kind {
            ListKind::Map => {
                Ok(Value::Map(items.into_iter().map(entry).collect::<Result<Vec<_>>>()?.into()))
            }
            _ => self.list_of(items, item),
        }
    }

    fn list_of(&self, items: Vec<Value>, item: &Type) -> Result<Value> {
        let byte = |item: &Value| u8::try_from(item.as_u64()?).ok();
        if *self.schema.stored(item)? == Type::BYTE
            && let Some(bytes) = items.iter().map(byte).collect()
        {
            return Ok(Value::Bytes(bytes));
        }
        Ok(Value::List(items.into()))
    }

    fn items(&mut self, list: Node<'de>, item: &Type) -> Result<Vec<Value>> {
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

    fn tuple(&mut self, stored: Fields<'de>, types: &[Type]) -> Result<Value> {
        let is_whole = stored.iter().map(|field| field.0 as usize).eq(0..types.len());
        let mut entries = Vec::with_capacity(stored.len());
        for (id, node) in stored {
            let value = match types.get(id as usize) {
                Some(ty) => self.value(node, ty),
                None => to_value(node, self.source),
            };
            entries.push((id.into(), value.map_err(|error| error.in_item(id as usize))?));
        }
        Ok(if is_whole { without_keys(entries) } else { Value::Map(entries.into()) })
    }

    fn record(&mut self, stored: Fields<'de>, fields: &Members<Field>) -> Result<Value> {
        let is_whole =
            stored.iter().map(|field| field.0).eq(fields.items.iter().map(|field| field.id));
        let mut entries = Vec::with_capacity(stored.len());
        for (id, node) in stored {
            entries.push(match fields.get(id) {
                Some(field) => {
                    let value = self.value(node, &field.content.ty);
                    (self.name(&field.name)?, value.map_err(|error| in_field(error, &field.name))?)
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
        stored: Fields<'de>,
        variants: &Members<Variant>,
    ) -> Result<Value> {
        let Some(variant) = variants.get(id) else {
            return to_value(Node::Variant(id, stored), self.source);
        };
        let (name, fields) = (self.name(&variant.name)?, &variant.content.fields);
        if stored.is_empty() && fields.items.is_empty() {
            return Ok(name);
        }
        let payload = self.record(stored, fields).map_err(|error| error.in_field(&variant.name))?;
        Ok(Value::Map(alloc::vec![(name, payload)].into()))
    }

    /// Takes one `ty` from the numbers of a packed row.
    fn packed(&mut self, numbers: &mut IntoIter<Value>, ty: &Type) -> Result<Value> {
        // An empty array takes no numbers, so only the limits bound these two loops.
        self.source.budget.spend_on::<Value>(1)?;
        self.source.nesting.enter_wrapper()?;
        let value = match (ty, numbers.as_slice().first()) {
            (Type::Leaf(Leaf::Int { .. }), Some(Value::Int(_) | Value::BigUint(_)))
            | (Type::Leaf(Leaf::F32), Some(Value::F32(_)))
            | (Type::Leaf(Leaf::F64), Some(Value::F64(_))) => numbers.next().unwrap_or_default(),
            (Type::List(ListKind::Array(len), item), _) => {
                let items = (0..*len).map(|_| self.packed(numbers, item)).collect::<Result<_>>()?;
                self.list_of(items, item)?
            }
            (Type::Named(index), _) => {
                let Body::Packed(fields) = &self.schema.definitions[*index].body else {
                    return Err(other_packed_layout());
                };
                let mut entries = Vec::new();
                for field in &fields.items {
                    entries
                        .push((self.name(&field.name)?, self.packed(numbers, &field.content.ty)?));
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

    #[cold]
    fn mismatch(&self, ty: &Type, node: &Node<'_>) -> Error {
        Error::mismatch(Brief(self.schema, ty), kind_of(node))
    }
}

/// As serde shows a struct: a newtype is its field, and a tuple struct is a tuple.
fn whole_struct(mut entries: Vec<(Value, Value)>, fields: &Members<Field>) -> Value {
    match &fields.items[..] {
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
