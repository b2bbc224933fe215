//! Passes a list's or a map's state to a visitor by reference, so that it can be checked afterwards.

use core::marker::PhantomData;

use serde_core::de::{Deserialize, DeserializeSeed, MapAccess, SeqAccess};

use crate::{Error, Result};

/// serde's own impls for `&mut A` are not always inlined, and then cost a call for each field.
pub(super) struct ByRef<'a, A>(pub(super) &'a mut A);

macro_rules! forward {
    ($($method:ident $seeded:ident<$T:ident> -> $output:ty, $seeded_output:ty;)*) => {
        type Error = Error;
        $(
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $seeded<$T: DeserializeSeed<'de>>(&mut self, seed: $T) -> Result<$seeded_output> {
                self.0.$seeded(seed)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<$T: Deserialize<'de>>(&mut self) -> Result<$output> {
                self.0.$seeded(PhantomData)
            }
        )*

        #[inline]
        fn size_hint(&self) -> Option<usize> {
            self.0.size_hint()
        }
    };
}

impl<'de, A: SeqAccess<'de, Error = Error>> SeqAccess<'de> for ByRef<'_, A> {
    forward!(next_element next_element_seed<T> -> Option<T>, Option<T::Value>;);
}

impl<'de, A: MapAccess<'de, Error = Error>> MapAccess<'de> for ByRef<'_, A> {
    forward! {
        next_key next_key_seed<K> -> Option<K>, Option<K::Value>;
        next_value next_value_seed<V> -> V, V::Value;
    }

    #[inline]
    fn next_entry_seed<K, V>(&mut self, key: K, value: V) -> Result<Option<(K::Value, V::Value)>>
    where
        K: DeserializeSeed<'de>,
        V: DeserializeSeed<'de>,
    {
        self.0.next_entry_seed(key, value)
    }
}
