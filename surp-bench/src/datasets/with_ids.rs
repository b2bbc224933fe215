//! Two records of the other datasets with `#[surp(id = ...)]`, so that they store no name checks.

use super::{log, mk48};

/// Declares a struct like `$plain`, whose fields have these ids.
macro_rules! with_ids {
    ($($name:ident from $plain:ty { $($id:literal $field:ident: $type:ty),* $(,)? })*) => {$(
        /// The record of the same name, with ids.
        #[derive(PartialEq, surp::Encode, surp::Decode)]
        pub struct $name {$(
            #[surp(id = $id)]
            $field: $type,
        )*}

        impl From<$plain> for $name {
            fn from(plain: $plain) -> Self {
                Self { $($field: plain.$field.into()),* }
            }
        }
    )*};
}

with_ids! {
    Log from log::Log {
        0 address: Address, 1 identity: String, 2 userid: String, 3 date: String,
        4 request: String, 5 code: u16, 6 size: u64,
    }
    Address from log::Address { 0 x0: u8, 1 x1: u8, 2 x2: u8, 3 x3: u8 }
    Transform from mk48::Transform {
        0 altitude: i8, 1 angle: u16, 2 position: (f32, f32), 3 velocity: i16,
    }
}
