//! Trees that hold any message, for when there is no Rust type for it.

mod containers;
mod convert;
mod display;
mod index;
mod serde_impls;
mod tree;

use core::borrow::Borrow;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

pub use self::index::Index;
pub use self::tree::{List, Map, Value, ValueRef};
use crate::{Options, Result};

/// Turns any serde value into the tree that its message would decode to.
///
/// ```
/// assert_eq!(surp::to_value(&(1, "one"))?.to_string(), r#"[1, "one"]"#);
/// # Ok::<(), surp::Error>(())
/// ```
pub fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value> {
    Options::new().to_value(value)
}

/// Reads a serde type from a tree, owned or borrowed, exactly as it would read from that tree's message.
///
/// ```
/// let value = surp::Value::from(vec![1u8, 2]);
///
/// assert_eq!(surp::from_value::<(u32, f64)>(&value)?, (1, 2.0));
/// # Ok::<(), surp::Error>(())
/// ```
pub fn from_value<T: DeserializeOwned>(value: impl Borrow<Value>) -> Result<T> {
    Options::new().from_value(value)
}

#[allow(clippy::wrong_self_convention, reason = "each method is named after its free function")]
impl Options {
    /// Like [`to_value`], with these options.
    ///
    /// ```
    /// let tree = surp::Options::new().compact_types(true).to_value(&std::net::Ipv4Addr::LOCALHOST)?;
    /// assert_eq!(tree.to_string(), "[127, 0, 0, 1]");
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn to_value<T: Serialize + ?Sized>(&self, value: &T) -> Result<Value> {
        self.convert(value)
    }

    /// Like [`from_value`], with these options. A tree does not record `compact_types`, so that
    /// must be set as it was for the writer.
    ///
    /// ```
    /// assert_eq!(surp::Options::new().from_value::<u8>(surp::Value::from(7))?, 7);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn from_value<T: DeserializeOwned>(&self, value: impl Borrow<Value>) -> Result<T> {
        self.convert(value.borrow())
    }

    /// Going through bytes means that trees and messages cannot disagree on any rule.
    fn convert<S: Serialize + ?Sized, T: DeserializeOwned>(&self, source: &S) -> Result<T> {
        let bytes = Self { dedup: None, ..*self }.to_vec(source)?;
        self.from_slice(&bytes).map_err(|error| error.map_offset(|_| None))
    }
}
