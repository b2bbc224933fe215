//! Schema mode for Rust types: `Encode` and `Decode`, what the derives' code calls, and the
//! implementations for types that users cannot derive them on.
//!
//! Large functions are forced inline only outside debug builds. A debug build gives every inlined
//! local a slot of its own, so the frames that recurse would not reach the default depth.

pub(crate) mod convert;
pub(crate) mod decode;
pub(crate) mod describe;
#[cfg(feature = "serde")]
pub(crate) mod embedded;
pub(crate) mod encode;
pub(crate) mod floats;
pub(crate) mod held;
pub(crate) mod impls;
pub(crate) mod list;
pub(crate) mod message;
pub(crate) mod packed;
pub(crate) mod record;
pub(crate) mod stage;
pub(crate) mod variant;
