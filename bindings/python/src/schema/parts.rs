//! Follows a schema through a tree, to find the values for which Python has a class.

use surp::Value;
use surp::schema::{Fields, Kind, Type, Variants};

/// What a schema says about a value of a tree.
#[derive(Clone, Copy)]
pub(super) enum Parts<'s> {
    Nothing,
    /// A type that `surp._stored` knows by this name.
    Known(&'static str),
    Items(Type<'s>),
    Entries(Fields<'s>),
    Fields(Fields<'s>),
    Variants(Variants<'s>),
}

/// How a known type is stored. A user's type may share its name, and little else.
#[derive(PartialEq)]
enum Form {
    Integer,
    Integers(usize),
    Array(u64),
}

const KNOWN: [(&str, Form); 13] = [
    ("Timestamp", Form::Integers(2)),
    ("OffsetTimestamp", Form::Integers(3)),
    ("NaiveDateTime", Form::Integers(2)),
    ("NaiveDate", Form::Integer),
    ("NaiveTime", Form::Integers(2)),
    ("Duration", Form::Integers(2)),
    ("TimeDelta", Form::Integers(2)),
    ("Decimal", Form::Integers(2)),
    ("f16", Form::Integer),
    ("bf16", Form::Integer),
    ("Uuid", Form::Array(16)),
    ("Ipv4Addr", Form::Array(4)),
    ("Ipv6Addr", Form::Array(16)),
];

/// A type can be a newtype of itself.
const MAX_WRAPPERS: usize = 64;

impl<'s> Parts<'s> {
    /// Sees through options and newtypes, which a tree shows as what they hold.
    pub(super) fn of(mut ty: Type<'s>) -> Self {
        for _ in 0..MAX_WRAPPERS {
            let Ok(kind) = ty.kind() else { break };
            if let Some(name) = known(ty, kind) {
                return Self::Known(name);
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
    let only = fields.iter().next().filter(|_| fields.iter().len() == 1)?;
    only.name().starts_with(|first: char| first.is_ascii_digit()).then(|| only.ty())
}

fn known(ty: Type<'_>, kind: Kind<'_>) -> Option<&'static str> {
    if let Kind::Enum(variants) = kind {
        let holds =
            variants.iter().map(|it| (it.name(), newtype(it.fields()).and_then(Type::name)));
        return holds.eq([("V4", Some("Ipv4Addr")), ("V6", Some("Ipv6Addr"))]).then_some("IpAddr");
    }
    let name = ty.checks().last()?;
    let is_integer = |ty: Type<'_>| matches!(ty.kind(), Ok(Kind::Int { .. }));
    let form = match kind {
        Kind::Int { .. } => Form::Integer,
        Kind::Tuple(fields) if fields.iter().all(|field| is_integer(field.ty())) => {
            Form::Integers(fields.iter().len())
        }
        Kind::Array(item, len) if is_integer(item) => Form::Array(len),
        _ => return None,
    };
    KNOWN.iter().find(|known| known.0 == name && known.1 == form).map(|known| known.0)
}
