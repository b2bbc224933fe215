//! Prints a schema. Fingerprints hash this text, so it must never change.

use core::fmt::{self, Display, Formatter};

use super::LEAVES;
use crate::schema::Schema;
use crate::schema::model::{Body, Definition, Field, Leaf, ListKind, Members, Type, Variant};

const INDENT: usize = 4;

impl Display for Schema {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("root ")?;
        self.print_type(&self.root, f)?;
        f.write_str(";\n")?;
        self.definitions.iter().try_for_each(|definition| self.print_definition(definition, f))
    }
}

impl Schema {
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
                f.write_str(" = ")?;
                self.print_type(inner, f)?;
                f.write_str(";")?;
            }
        }
        f.write_str("\n")
    }

    fn print_variant(&self, variant: &Variant, f: &mut Formatter<'_>) -> fmt::Result {
        if variant.fields != Members::EMPTY {
            self.print_fields(&variant.fields, INDENT, f)?;
        }
        f.write_str(if variant.is_other { " = other" } else { "" })
    }

    fn print_fields(
        &self,
        fields: &Members<Field>,
        indent: usize,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        print_members(fields, indent, f, |field, f| {
            f.write_str(": ")?;
            self.print_type(&field.ty, f)?;
            f.write_str(if field.has_default { " = default" } else { "" })
        })
    }

    fn print_type(&self, ty: &Type, f: &mut Formatter<'_>) -> fmt::Result {
        let mut enclose = |open: &str, types: &[Type], close: &dyn Display| {
            f.write_str(open)?;
            for (index, ty) in types.iter().enumerate() {
                f.write_str(if index > 0 { ", " } else { "" })?;
                self.print_type(ty, f)?;
            }
            write!(f, "{close}")
        };
        let one = core::slice::from_ref;
        match ty {
            Type::Leaf(leaf) => write!(f, "{leaf}"),
            Type::Named(index) => write!(f, "{}", self.definitions[*index]),
            Type::Option(inner) => enclose("Option<", one(inner), &'>'),
            Type::Tuple(types) => enclose("(", types, if types.len() == 1 { &",)" } else { &")" }),
            Type::List(kind, item) => match (kind, &**item) {
                (ListKind::Map, Type::Tuple(entry)) => enclose("Map<", entry, &'>'),
                (ListKind::Array(len), _) => enclose("[", one(item), &format_args!("; {len}]")),
                (ListKind::Set, _) => enclose("Set<", one(item), &'>'),
                _ => enclose("Vec<", one(item), &'>'),
            },
        }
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
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.ordinal > 1 { write!(f, "#{}", self.ordinal) } else { Ok(()) }
    }
}

impl Display for Leaf {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(LEAVES.iter().find(|entry| entry.1 == *self).expect("every leaf has a name").0)
    }
}

/// A type without its parts, so that a message stays short however large the type is.
pub(in crate::schema) struct Brief<'a>(
    pub(in crate::schema) &'a Schema,
    pub(in crate::schema) &'a Type,
);

impl Display for Brief<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.1 {
            Type::Leaf(_) | Type::Named(_) => self.0.print_type(self.1, f),
            Type::Option(_) => f.write_str("an option"),
            Type::Tuple(_) => f.write_str("a tuple"),
            Type::List(ListKind::Vec, _) => f.write_str("a list"),
            Type::List(ListKind::Array(len), _) => write!(f, "an array of {len}"),
            Type::List(ListKind::Set, _) => f.write_str("a set"),
            Type::List(ListKind::Map, _) => f.write_str("a map"),
        }
    }
}
