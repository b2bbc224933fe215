//! The errors that serde's traits ask for.

use core::fmt::{self, Display};

use serde_core::de::{Expected, Unexpected};

use super::{Error, ErrorKind};

/// Describes a value. serde's own description would link float formatting into every program.
struct Found<'a>(Unexpected<'a>);

impl Display for Found<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Unexpected::Bool(value) => return write!(f, "boolean `{value}`"),
            Unexpected::Unsigned(value) => return write!(f, "integer `{value}`"),
            Unexpected::Signed(value) => return write!(f, "integer `{value}`"),
            Unexpected::Char(value) => return write!(f, "character `{value}`"),
            Unexpected::Str(text) => return write!(f, "string {text:?}"),
            Unexpected::Float(_) => "float",
            Unexpected::Bytes(_) => "byte array",
            Unexpected::Unit => "null",
            Unexpected::Option => "Option value",
            Unexpected::NewtypeStruct => "newtype struct",
            Unexpected::Seq => "sequence",
            Unexpected::Map => "map",
            Unexpected::Enum => "enum",
            Unexpected::UnitVariant => "unit variant",
            Unexpected::NewtypeVariant => "newtype variant",
            Unexpected::TupleVariant => "tuple variant",
            Unexpected::StructVariant => "struct variant",
            Unexpected::Other(other) => other,
        })
    }
}

impl serde_core::ser::Error for Error {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Custom, message)
    }
}

impl serde_core::de::Error for Error {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Custom, message)
    }

    #[cold]
    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            // Strings can be long or private, and the path already says which one it is.
            Unexpected::Str(_) => Self::mismatch(expected, "string"),
            _ => Self::mismatch(expected, Found(found)),
        }
    }

    #[cold]
    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Unsigned(value) => Self::out_of_range(value, expected),
            Unexpected::Signed(value) => Self::out_of_range(value, expected),
            _ => Self::new(
                ErrorKind::InvalidValue,
                format_args!("expected {expected}, found {}", Found(found)),
            ),
        }
    }

    #[cold]
    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        Self::wrong_length(expected, len)
    }

    #[cold]
    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let message = serde_core::de::value::Error::unknown_variant(name, known);
        Self::new(ErrorKind::UnknownVariant, message)
    }

    #[cold]
    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        let message = serde_core::de::value::Error::unknown_field(name, known);
        Self::new(ErrorKind::UnknownField, message)
    }

    #[cold]
    fn missing_field(name: &'static str) -> Self {
        Self::missing(name)
    }

    #[cold]
    fn duplicate_field(name: &'static str) -> Self {
        Self::new(ErrorKind::DuplicateKey, format_args!("duplicate field `{name}`"))
    }
}
