//! Reads a variant with a payload: a map whose one key is its name.

use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::map::Entries;
use crate::{Error, Result};

impl<'de> de::EnumAccess<'de> for &mut Entries<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let name = self
            .next_key_seed(seed)?
            .ok_or_else(|| Error::mismatch("a variant", "an empty map"))?;
        Ok((name, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Entries<'_, 'de> {
    type Error = Error;

    /// Skips any payload, so that `#[serde(other)]` can stand for every later variant.
    #[inline]
    fn unit_variant(self) -> Result<()> {
        self.value_with(|decoder| decoder.skip_or_poison(1))
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.next_value_seed(seed)
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.value_with(|decoder| decoder.read_with(|decoder| decoder.deserialize_seq(visitor)))
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.value_with(|decoder| {
            decoder.read_with(|decoder| decoder.deserialize_struct("", fields, visitor))
        })
    }
}
