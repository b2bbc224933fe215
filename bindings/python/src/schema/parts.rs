//! Follows a schema through a tree, to find the values for which Python has a class.

use surp::Value;
use surp::schema::{Fields, Kind, Known, Type, Variants};

/// What a schema says about a value of a tree.
#[derive(Clone, Copy)]
pub(super) enum Parts<'s> {
    Nothing,
    /// A type that `surp._stored` knows by its name.
    Known(Known),
    Items(Type<'s>),
    Entries(Fields<'s>),
    Fields(Fields<'s>),
    Variants(Variants<'s>),
}

/// A type can be a newtype of itself.
const MAX_WRAPPERS: usize = 64;

impl<'s> Parts<'s> {
    /// Sees through options and newtypes, which a tree shows as what they hold.
    pub(super) fn of(mut ty: Type<'s>) -> Self {
        for _ in 0..MAX_WRAPPERS {
            let Ok(kind) = ty.kind() else { break };
            if let Some(known) = ty.known().filter(has_class) {
                return Self::Known(known);
            }
            ty = match kind {
                Kind::Option(inner) => inner,
                Kind::Struct(fields) => match newtype(fields) {
                    Some(inner) => inner,
                    None => return Self::Fields(fields),
                },
                Kind::Tuple(fields) => return Self::Fields(fields),
                Kind::Enum(variants) => return Self::Variants(variants),
                Kind::Map(entry) => match entry.kind() {
                    Ok(Kind::Tuple(fields)) => return Self::Entries(fields),
                    _ => break,
                },
                other => return other.item().map_or(Self::Nothing, Self::Items),
            };
        }
        Self::Nothing
    }

    pub(super) fn item(self, index: usize) -> Self {
        match self {
            Self::Items(item) => Self::of(item),
            Self::Entries(pair) => Self::Fields(pair),
            Self::Fields(fields) => {
                fields.iter().nth(index).map_or(Self::Nothing, |it| Self::of(it.ty()))
            }
            _ => Self::Nothing,
        }
    }

    pub(super) fn has_name(self, name: &str) -> bool {
        match self {
            Self::Fields(fields) => fields.iter().any(|field| field.name() == name),
            Self::Variants(variants) => variants.iter().any(|variant| variant.name() == name),
            _ => false,
        }
    }

    pub(super) fn key(self) -> Self {
        match self {
            Self::Entries(pair) => Self::Fields(pair).item(0),
            _ => Self::Nothing,
        }
    }

    /// For the value of the map's entry at `index`.
    pub(super) fn value(self, index: usize, key: &Value) -> Self {
        let found = match (self, key.as_str()) {
            (Self::Entries(pair), _) => Some(Self::Fields(pair).item(1)),
            (Self::Fields(fields), Some(name)) => {
                let likely = fields.iter().nth(index);
                let field = likely.into_iter().chain(fields.iter()).find(|it| it.name() == name);
                field.map(|field| Self::of(field.ty()))
            }
            (Self::Variants(variants), Some(name)) => {
                let fields = variants.iter().find(|it| it.name() == name).map(|it| it.fields());
                fields.map(|fields| newtype(fields).map_or(Self::Fields(fields), Self::of))
            }
            _ => None,
        };
        found.unwrap_or(Self::Nothing)
    }
}

fn newtype(fields: Fields<'_>) -> Option<Type<'_>> {
    fields.only_unnamed().map(|only| only.ty())
}

/// Python has no class for the address of a socket.
fn has_class(known: &Known) -> bool {
    !matches!(known, Known::SocketAddr | Known::SocketAddrV4 | Known::SocketAddrV6)
}
