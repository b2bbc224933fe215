//! `#[surp(as = ...)]`: types that say how another type is stored.

mod attribute;
mod containers;
mod traits;

pub use self::attribute::{AsIs, ReadAs, Through, WriteAs, adapted};
#[cfg(feature = "bitflags")]
pub use self::traits::FlagBits;
pub use self::traits::{Adapter, DecodeAs, EncodeAs};
