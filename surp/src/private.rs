//! What the derives' code calls. It is not public API: `surp` pins `surp-derive` exactly, so
//! anything here can change in any release.

pub use alloc::borrow::{Cow, ToOwned};
pub use alloc::vec::Vec;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, u8, u32, usize};
pub use core::result::Result::{Err, Ok};

pub use serde::{Deserialize, Serialize};

pub use crate::schema_mode::format::{ColumnHead, Entries, Names, Source, Tag, Writer, in_field};
pub use crate::schema_mode::typed::convert::{Converted, Defaulted, is_stored, refused};
pub use crate::schema_mode::typed::describe::{
    Body, Definition, Field, Label, Layout, Members, Variant,
};
pub use crate::schema_mode::typed::embedded::{Message, MessageRef};
pub use crate::schema_mode::typed::packed::{Pack, PackedReader, PackedWriter, Unpack};
pub use crate::schema_mode::typed::record::{Fields, Record};
pub use crate::schema_mode::typed::stage::{Deferred, Nested, References, Scalar, Scalars, Stage};
pub use crate::schema_mode::typed::traits::{ListForm, ReadColumn};
pub use crate::schema_mode::typed::variant::{
    Cases, Payload, Payloads, Variants, begin_variant, other_variant, reuse_variant,
};
pub use crate::schema_mode::types::adapter::{AsIs, ReadAs, Through, WriteAs, adapted};
#[cfg(target_has_atomic = "ptr")]
pub use crate::schema_mode::unknown::{KeptVariants, Unknown, UnknownRows, unknown_variant};
pub use crate::schema_mode::view::__private::{Cell, Steps};
pub use crate::view::{FieldPath, Path, Serde};
pub use crate::wire::raw::Arena;
pub use crate::{Decode, Encode, Error, Result, View};
