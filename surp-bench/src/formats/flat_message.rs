//! FlatMessage, through its own derive. It has no lists of structs, so few datasets fit it.

use anyhow::{Result, anyhow};
use flat_message::{Config, FlatMessage as Message, Storage, StorageRef};

use super::{Decodes, Encodes, Format, Wire};

/// FlatMessage, with its checks on.
#[derive(Default)]
pub struct FlatMessage(Storage);

impl Format for FlatMessage {
    const NAME: &'static str = "flat_message";
    type Wire = StorageRef;
}

impl<T: for<'a> Message<'a>> Encodes<T> for FlatMessage {
    fn encode(&mut self, value: &T) -> Result<&StorageRef> {
        value.serialize_to(&mut self.0, Config::default()).map_err(|error| anyhow!("{error}"))?;
        Ok(&self.0)
    }
}

impl<'de, T: Message<'de>> Decodes<'de, T> for FlatMessage {
    fn decode(&mut self, wire: &'de StorageRef) -> Result<T> {
        T::deserialize_from_ref(wire).map_err(|error| anyhow!("{error}"))
    }
}

impl Wire for StorageRef {
    type Kept = Storage;

    fn bytes(&self) -> &[u8] {
        self.as_slice()
    }

    fn keep(&self) -> Storage {
        Storage::from_buffer(self.as_slice())
    }
}

/// A vector that FlatMessage can carry once it is wrapped in a struct.
pub trait FlatVector {
    /// The struct.
    type Wrapped: for<'a> Message<'a> + PartialEq + 'static;

    /// Copies the vector into the struct.
    fn wrapped(&self) -> Self::Wrapped;
}

// The derive recognises types by their spelling, so the structs cannot be generic.
mod wrappers {
    use flat_message::FlatMessage;

    macro_rules! wrappers {
        ($($name:ident: $number:ident),*) => {$(
            #[derive(PartialEq, FlatMessage)]
            #[flat_message_options(store_name = false)]
            pub struct $name {
                values: Vec<$number>,
            }

            impl super::FlatVector for Vec<$number> {
                type Wrapped = $name;

                fn wrapped(&self) -> $name {
                    $name { values: self.clone() }
                }
            }
        )*};
    }

    wrappers!(F64s: f64, F32s: f32, U64s: u64, U32s: u32, U16s: u16);
}
