//! What the derives' code calls. It is not public API: `surp` pins `surp-derive` exactly, so
//! anything here can change in any release.

pub use alloc::borrow::{Cow, ToOwned};
pub use alloc::vec::Vec;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, u8, u32, usize};
pub use core::result::Result::{Err, Ok};

#[cfg(feature = "serde")]
pub use serde_core::{Deserialize, Serialize};

pub use crate::columns::{ColumnHead, Entries, Names, Source, Tag, Writer, in_field};
#[cfg(target_has_atomic = "ptr")]
pub use crate::dynamic::unknown::{KeptVariants, Unknown, UnknownRows, unknown_variant};
pub use crate::typed::convert::{Converted, Defaulted, is_stored, refused};
pub use crate::typed::decode::ReadColumn;
pub use crate::typed::describe::{Body, Definition, Field, Label, Layout, Members, Variant};
#[cfg(feature = "serde")]
pub use crate::typed::embedded::{Message, MessageRef};
pub use crate::typed::encode::{Stage, WriteLists, has_runs, write_field, write_shared_field};
pub use crate::typed::held::{Held, Holder, Shape};
pub use crate::typed::impls::adapter::{AsIs, ReadAs, Through, WriteAs, adapted};
pub use crate::typed::list::{InBlocks, OneByOne, fits_run, write_copies, write_wrappers};
pub use crate::typed::packed::{Pack, PackedLists, PackedReader, PackedWriter, Unpack};
pub use crate::typed::record::{Fields, Record};
pub use crate::typed::stage::{Nested, References, Scalar, Scalars, WriteColumn};
pub use crate::typed::variant::{
    Cases, Payload, Payloads, Variants, begin_variant, other_variant, reuse_variant,
};
#[cfg(all(feature = "view", feature = "serde"))]
pub use crate::view::Serde;
#[cfg(feature = "view")]
pub use crate::view::{FieldPath, Path, View, cell::Cell, path::Steps};
pub use crate::wire::raw::{Arena, OnlyFloats, RowSize, Scratch};
pub use crate::{Decode, Encode, Error, Result};
