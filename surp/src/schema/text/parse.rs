//! Reads a schema's text, which may come from anywhere.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::str::FromStr;

use super::tokens::{Tokens, invalid};
use crate::schema::model::{
    Body, Definition, Field, ListKind, Member, Members, Name, Schema, Type, Variant, is_built_in,
    leaf_named,
};
use crate::{Error, Result};

/// How deep a type may nest as written, which is the compiler's own default limit.
const MAX_NESTING: usize = 128;

const ID: &str = "an id of at most 32 bits";

/// An error is of kind [`InvalidSchema`](crate::ErrorKind::InvalidSchema), and names the line.
///
/// ```
/// let error = "root Order;".parse::<surp::Schema>().unwrap_err();
/// assert_eq!(error.message(), "line 1 of the schema: `Order` is not defined");
/// # Ok::<(), surp::Error>(())
/// ```
impl FromStr for Schema {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser =
            Parser { tokens: Tokens::new(text), indexes: BTreeMap::new(), mentions: Vec::new() };
        parser.tokens.expect("root")?;
        let root = parser.ty()?;
        parser.tokens.expect(";")?;
        while !parser.tokens.is_at_end() {
            parser.definition()?;
        }
        let defined = |Mention { name, ordinal, line, body }| match body {
            Some(body) => Ok(Some(Definition { name: String::from(&*name), ordinal, body })),
            None => Err(invalid(line, format_args!("`{name}` is not defined"))),
        };
        Ok(Self::canonical(root, parser.mentions.into_iter().map(defined).collect::<Result<_>>()?))
    }
}

struct Mention {
    name: Name,
    ordinal: usize,
    /// Where it was first mentioned.
    line: usize,
    body: Option<Body>,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    /// The place in `mentions` of each name and ordinal.
    indexes: BTreeMap<(String, usize), usize>,
    mentions: Vec<Mention>,
}

impl Parser<'_> {
    fn definition(&mut self) -> Result<()> {
        let read_body: fn(&mut Self) -> Result<Body> = if self.tokens.eat("struct") {
            |parser| parser.fields().map(Body::Struct)
        } else if self.tokens.eat("packed") {
            |parser| parser.fields().map(Body::Packed)
        } else if self.tokens.eat("enum") {
            |parser| parser.members(Self::variant).map(Body::Enum)
        } else if self.tokens.eat("transparent") {
            |parser| parser.wrapped_type().map(Body::Transparent)
        } else if self.tokens.eat("checked") {
            |parser| parser.wrapped_type().map(Body::Checked)
        } else {
            return Err(self
                .tokens
                .unexpected("`struct`, `packed`, `enum`, `transparent` or `checked`"));
        };
        let (line, name) = (self.tokens.line, self.tokens.name("a name")?);
        let index = self.mention(&name, line)?;
        let body = read_body(self)?;
        match self.mentions[index].body.replace(body) {
            Some(_) => Err(invalid(line, format_args!("`{name}` is defined twice"))),
            None => Ok(()),
        }
    }

    /// The index of the definition called `name`, whose ordinal may be next.
    fn mention(&mut self, name: &Name, line: usize) -> Result<usize> {
        let ordinal = if self.tokens.eat("#") { self.tokens.number("a number")? } else { 1 };
        if ordinal == 1 && is_built_in(name) {
            return Err(invalid(line, format_args!("`{name}` is built in; write `{name}#2`")));
        }
        Ok(*self.indexes.entry((String::from(&**name), ordinal)).or_insert_with(|| {
            self.mentions.push(Mention { name: name.clone(), ordinal, line, body: None });
            self.mentions.len() - 1
        }))
    }

    fn wrapped_type(&mut self) -> Result<Type> {
        self.tokens.expect("=")?;
        let inner = self.ty()?;
        self.tokens.expect(";").map(|()| inner)
    }

    fn variant(&mut self) -> Result<Variant> {
        let fields = if self.tokens.is_at("{") { self.fields()? } else { Members::EMPTY };
        Ok(Variant { fields, is_other: self.flag("other")? })
    }

    fn fields(&mut self) -> Result<Members<Field>> {
        self.members(|parser| {
            parser.tokens.expect(":")?;
            Ok(Field { ty: parser.ty()?, has_default: parser.flag("default")? })
        })
    }

    /// Whether `= word` follows.
    fn flag(&mut self, word: &str) -> Result<bool> {
        if self.tokens.eat("=") { self.tokens.expect(word).map(|()| true) } else { Ok(false) }
    }

    fn members<T>(&mut self, content: fn(&mut Self) -> Result<T>) -> Result<Members<T>> {
        let (mut members, mut names, mut ids) = (Members::EMPTY, BTreeSet::new(), BTreeSet::new());
        let mut claim = |id: u32, line| {
            ids.insert(id)
                .then_some(id)
                .ok_or_else(|| invalid(line, format_args!("id {id} is used twice")))
        };
        self.tokens.expect("{")?;
        self.separated("}", |parser| {
            let (line, may_reserve) = (parser.tokens.line, parser.tokens.is_at("reserved"));
            let name = parser.tokens.name("a name")?;
            if may_reserve && parser.tokens.eat("(") {
                return parser.separated(")", |parser| {
                    members.reserved.push(claim(parser.tokens.number(ID)?, line)?);
                    Ok(())
                });
            }
            if !names.insert(String::from(&*name)) {
                return Err(invalid(line, format_args!("the name `{name}` is used twice")));
            }
            let has_id = parser.tokens.eat("@");
            if has_id != members.has_ids && !members.items.is_empty() {
                return Err(invalid(line, "either every member of a type has an id, or none"));
            }
            members.has_ids = has_id;
            let id = if has_id { parser.tokens.number(ID)? } else { members.items.len() as u32 };
            members.items.push(Member { id: claim(id, line)?, name, content: content(parser)? });
            Ok(())
        })?;
        members.items.sort_unstable_by_key(|member| member.id);
        members.reserved.sort_unstable();
        Ok(members)
    }

    /// Reads items up to `close`, with a comma between them and perhaps after the last.
    fn separated(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while !self.tokens.eat(close) {
            item(self)?;
            if !self.tokens.eat(",") && !self.tokens.is_at(close) {
                return Err(self.tokens.unexpected(format_args!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    /// A loop and no recursion, so that the deepest type fits the small stack of a C coroutine.
    fn ty(&mut self) -> Result<Type> {
        let mut around = Vec::new();
        loop {
            let mut whole = self.begin_type(&mut around)?;
            while let Some(inner) = whole {
                let Some(open) = around.pop() else { return Ok(inner) };
                whole = self.add_to(open, inner, &mut around)?;
            }
        }
    }

    /// Gives a type that holds no other, or else opens one in `around`.
    fn begin_type(&mut self, around: &mut Vec<Open>) -> Result<Option<Type>> {
        let line = self.tokens.line;
        if around.len() > MAX_NESTING {
            return Err(invalid(line, format_args!("a type nests more than {MAX_NESTING} deep")));
        }
        if self.tokens.eat("(") {
            return Ok(self.close_tuple(Vec::new(), around));
        }
        if self.tokens.eat("[") {
            around.push(Open::Array);
            return Ok(None);
        }
        let name = self.tokens.name("a type")?;
        if self.tokens.is_at("#") || !is_built_in(&name) {
            return Ok(Some(Type::Named(self.mention(&name, line)?)));
        }
        if let Some(leaf) = leaf_named(&name) {
            return Ok(Some(Type::Leaf(leaf)));
        }
        self.tokens.expect("<")?;
        around.push(match &*name {
            "Option" => Open::Option,
            "Vec" => Open::List(ListKind::Vec),
            "Set" => Open::List(ListKind::Set),
            _ => Open::MapKey,
        });
        Ok(None)
    }

    /// Gives the type that `inner` completes, or else opens that again in `around`.
    fn add_to(&mut self, open: Open, inner: Type, around: &mut Vec<Open>) -> Result<Option<Type>> {
        let (close, whole) = match open {
            Open::Option => (">", Type::Option(inner.into())),
            Open::List(kind) => (">", Type::List(kind, inner.into())),
            Open::MapValue(key) => (">", Type::map(key, inner)),
            Open::Array => {
                self.tokens.expect(";")?;
                ("]", Type::List(ListKind::Array(self.tokens.number("a length")?), inner.into()))
            }
            Open::MapKey => {
                around.push(Open::MapValue(inner));
                return self.tokens.expect(",").map(|()| None);
            }
            Open::Tuple(mut types) => {
                if !self.tokens.eat(",") && !self.tokens.is_at(")") {
                    return Err(self.tokens.unexpected(format_args!("`,` or `)`")));
                }
                types.push(inner);
                return Ok(self.close_tuple(types, around));
            }
        };
        self.tokens.expect(close).map(|()| Some(whole))
    }

    /// Gives the tuple of `types` if it ends here, or else opens it in `around`.
    fn close_tuple(&mut self, types: Vec<Type>, around: &mut Vec<Open>) -> Option<Type> {
        if self.tokens.eat(")") {
            return Some(Type::tuple(types));
        }
        around.push(Open::Tuple(types));
        None
    }
}

/// A type that waits for the next type inside it.
enum Open {
    Option,
    List(ListKind),
    Array,
    MapKey,
    MapValue(Type),
    Tuple(Vec<Type>),
}
