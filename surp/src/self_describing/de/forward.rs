//! The methods that the thin deserializers have in common.

/// Implements every hint but those for strings and identifiers, and any others named, by way of `self.read`.
macro_rules! forward_to_decoder {
    ($($extra:ident)*) => {
        type Error = $crate::Error;

        forward_to_decoder! { @methods
            $($extra())*
            deserialize_any() deserialize_bool() deserialize_f32() deserialize_f64() deserialize_char()
            deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
            deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
            deserialize_bytes() deserialize_byte_buf() deserialize_option() deserialize_unit()
            deserialize_seq() deserialize_map()  deserialize_ignored_any()
            deserialize_unit_struct(name: &'static str)
            deserialize_newtype_struct(name: &'static str)
            deserialize_tuple(len: usize)
            deserialize_tuple_struct(name: &'static str, len: usize)
            deserialize_struct(name: &'static str, fields: &'static [&'static str])
            deserialize_enum(name: &'static str, variants: &'static [&'static str])
        }
    };
    (@methods $($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: serde_core::de::Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> $crate::Result<V::Value> {
            self.read(|decoder| decoder.$method($($argument,)* visitor))
        }
    )*};
}

/// For a scalar with `wrappers` and `is_readable`: any option or newtype holds the scalar itself.
macro_rules! unwrap_to_self {
    () => {
        #[inline]
        fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let wrappers = self.wrappers.checked_add(1).ok_or_else(limits::too_many_wrappers)?;
            visitor.visit_some(Self { wrappers, ..self })
        }

        #[inline]
        fn deserialize_newtype_struct<V: Visitor<'de>>(
            self,
            _: &str,
            visitor: V,
        ) -> Result<V::Value> {
            let wrappers = self.wrappers.checked_add(1).ok_or_else(limits::too_many_wrappers)?;
            visitor.visit_newtype_struct(Self { wrappers, ..self })
        }

        #[inline]
        fn is_human_readable(&self) -> bool {
            self.is_readable
        }
    };
}

pub(super) use forward_to_decoder;
pub(super) use unwrap_to_self;
