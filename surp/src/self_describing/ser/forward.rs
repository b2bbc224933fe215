//! Lets a serializer that treats a few kinds of value specially pass the rest to the encoder.

/// Implements the named `Serializer` methods by way of `self.encoder()?`, and every method that
/// starts a container.
macro_rules! forward_to_encoder {
    ($lifetime:lifetime; $($method:ident($($argument:ident: $type:ty),*))*) => {
        type Ok = ();
        type Error = $crate::Error;
        type SerializeSeq = <&$lifetime mut Encoder as serde_core::Serializer>::SerializeSeq;
        type SerializeTuple = Self::SerializeSeq;
        type SerializeTupleStruct = Self::SerializeSeq;
        type SerializeTupleVariant = <&$lifetime mut Encoder as serde_core::Serializer>::SerializeTupleVariant;
        type SerializeMap = <&$lifetime mut Encoder as serde_core::Serializer>::SerializeMap;
        type SerializeStruct = <&$lifetime mut Encoder as serde_core::Serializer>::SerializeStruct;
        type SerializeStructVariant = <&$lifetime mut Encoder as serde_core::Serializer>::SerializeStructVariant;

        forward_to_encoder! { @methods
            $($method($($argument: $type),*) -> ();)*
            serialize_i128(value: i128) -> ();
            serialize_u128(value: u128) -> ();
            serialize_bytes(value: &[u8]) -> ();
            serialize_none() -> ();
            serialize_unit() -> ();
            serialize_unit_struct(name: &'static str) -> ();
            serialize_seq(len: Option<usize>) -> Self::SerializeSeq;
            serialize_tuple(len: usize) -> Self::SerializeSeq;
            serialize_tuple_struct(name: &'static str, len: usize) -> Self::SerializeSeq;
            serialize_tuple_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
                -> Self::SerializeTupleVariant;
            serialize_map(len: Option<usize>) -> Self::SerializeMap;
            serialize_struct(name: &'static str, len: usize) -> Self::SerializeStruct;
            serialize_struct_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
                -> Self::SerializeStructVariant;
        }

        #[inline]
        fn collect_seq<I: IntoIterator<Item: serde_core::Serialize>>(self, items: I) -> $crate::Result<()> {
            self.encoder()?.collect_seq(items)
        }

        #[inline]
        fn serialize_some<T: serde_core::Serialize + ?Sized>(self, value: &T) -> $crate::Result<()> {
            self.encoder()?.serialize_some(value)
        }

        #[inline]
        fn serialize_newtype_variant<T: serde_core::Serialize + ?Sized>(
            self,
            name: &'static str,
            index: u32,
            variant: &'static str,
            value: &T,
        ) -> $crate::Result<()> {
            self.encoder()?.serialize_newtype_variant(name, index, variant, value)
        }
    };
    (@methods $($method:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $($argument: $type),*) -> $crate::Result<$output> {
            self.encoder()?.$method($($argument),*)
        }
    )*};
}

pub(super) use forward_to_encoder;
