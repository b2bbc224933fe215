//! Prints a schema. Fingerprints hash this text, so it must never change.

use alloc::string::{String, ToString};
use core::fmt::{self, Debug, Display, Formatter};

use super::names::print_name;
use crate::schema::model::{
    self, Body, Definition, Field, LEAVES, ListKind, Members, Schema, Variant,
};
use crate::schema::types::Type;

const INDENT: usize = 4;

impl Display for Schema {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "root {};", self.root())?;
        self.definitions.iter().try_for_each(|definition| self.print_definition(definition, f))
    }
}

impl Debug for Schema {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Schema {
    /// The 64-bit FNV-1a hash of the text form, the same on every platform and in every release.
    ///
    /// A safe change, such as a new name, changes it too. It tells schemas apart, but is no
    /// defence against one that was made to collide.
    ///
    /// ```
    /// use surp::Schema;
    ///
    /// assert_eq!(Schema::of::<[&str]>().fingerprint(), Schema::of::<Vec<String>>().fingerprint());
    /// assert_ne!(Schema::of::<u32>().fingerprint(), Schema::of::<u64>().fingerprint());
    /// ```
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
        const PRIME: u64 = 0x0100_0000_01b3;
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(PRIME);
        self.to_string().bytes().fold(OFFSET_BASIS, mix)
    }

    #[inline]
    fn print_definition(&self, definition: &Definition, f: &mut Formatter<'_>) -> fmt::Result {
        let keyword = match definition.body {
            Body::Struct(_) => "struct",
            Body::Packed(_) => "packed",
            Body::Enum(_) => "enum",
            Body::Transparent(_) => "transparent",
            Body::Checked(_) => "checked",
        };
        write!(f, "\n{keyword} {definition}")?;
        match &definition.body {
            Body::Struct(fields) | Body::Packed(fields) => self.print_fields(fields, 0, f)?,
            Body::Enum(variants) => {
                print_members(variants, 0, f, |variant, f| self.print_variant(variant, f))?
            }
            Body::Transparent(inner) | Body::Checked(inner) => {
                write!(f, " = {};", self.view(inner))?
            }
        }
        f.write_str("\n")
    }

    #[inline]
    fn print_variant(&self, variant: &Variant, f: &mut Formatter<'_>) -> fmt::Result {
        if variant.fields != Members::EMPTY {
            self.print_fields(&variant.fields, INDENT, f)?;
        }
        f.write_str(if variant.is_other { " = other" } else { "" })
    }

    #[inline]
    fn print_fields(
        &self,
        fields: &Members<Field>,
        indent: usize,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        print_members(fields, indent, f, |field, f| {
            write!(f, ": {}", self.view(&field.ty))?;
            f.write_str(if field.has_default { " = default" } else { "" })
        })
    }
}

impl Display for Type<'_> {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let view = |ty| self.schema.view(ty);
        let mut enclose = |open, fields: &Members<Field>, close| {
            f.write_str(open)?;
            for field in &fields.items {
                let comma = if field.id > 0 { ", " } else { "" };
                write!(f, "{comma}{}", self.schema.view(&field.content.ty))?;
            }
            f.write_str(close)
        };
        match self.written {
            model::Type::Leaf(leaf) => {
                f.write_str(LEAVES.iter().find(|it| it.1 == *leaf).expect("each has a name").0)
            }
            model::Type::Named(index) => write!(f, "{}", self.schema.definitions[*index]),
            model::Type::Option(inner) => write!(f, "Option<{}>", view(inner)),
            model::Type::Tuple(fields) if fields.items.len() == 1 => enclose("(", fields, ",)"),
            model::Type::Tuple(fields) => enclose("(", fields, ")"),
            model::Type::List(kind, item) => match (kind, &**item) {
                (ListKind::Map, model::Type::Tuple(entry)) => enclose("Map<", entry, ">"),
                (ListKind::Array(len), _) => write!(f, "[{}; {len}]", view(item)),
                (ListKind::Set, _) => write!(f, "Set<{}>", view(item)),
                _ => write!(f, "Vec<{}>", view(item)),
            },
        }
    }
}

impl Debug for Type<'_> {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

fn print_members<T>(
    members: &Members<T>,
    indent: usize,
    f: &mut Formatter<'_>,
    print_content: impl Fn(&T, &mut Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    if members.items.is_empty() && members.reserved.is_empty() {
        return f.write_str(" {}");
    }
    let inner = indent + INDENT;
    f.write_str(" {\n")?;
    for member in &members.items {
        write!(f, "{:inner$}{}", "", member.name)?;
        if members.has_ids {
            write!(f, " @{}", member.id)?;
        }
        print_content(&member.content, f)?;
        f.write_str(",\n")?;
    }
    if let [first, rest @ ..] = &members.reserved[..] {
        write!(f, "{:inner$}reserved({first}", "")?;
        rest.iter().try_for_each(|id| write!(f, ", {id}"))?;
        f.write_str("),\n")?;
    }
    write!(f, "{:indent$}}}", "")
}

/// The name that the text knows it by.
impl Display for Definition {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        print_name(&self.name, f)?;
        if self.ordinal > 1 { write!(f, "#{}", self.ordinal) } else { Ok(()) }
    }
}

impl Type<'_> {
    /// The type without its parts, so that a message stays short however large the type is.
    #[inline]
    pub(crate) fn brief(self) -> String {
        match self.written {
            model::Type::Leaf(_) | model::Type::Named(_) => self.to_string(),
            model::Type::Option(_) => "an option".into(),
            model::Type::Tuple(_) => "a tuple".into(),
            model::Type::List(ListKind::Vec, _) => "a list".into(),
            model::Type::List(ListKind::Array(len), _) => alloc::format!("an array of {len}"),
            model::Type::List(ListKind::Set, _) => "a set".into(),
            model::Type::List(ListKind::Map, _) => "a map".into(),
        }
    }
}
