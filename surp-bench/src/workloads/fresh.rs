//! Encoding a message with nothing to reuse, as a one-off call to `to_vec` does.

use std::hint::black_box;
use std::rc::Rc;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Builder;
use super::Operation::EncodeFresh;
use crate::formats::{Codec, Format, Postcard, RmpNamed, SerdeJson, Surp, SurpSchema};
use crate::job::{Job, check};

/// Surp alone, for the figures of peak memory.
pub fn surp<T>(suite: Builder<T>) -> Builder<T>
where
    T: Serialize + DeserializeOwned + PartialEq + 'static,
    T: surp::Encode + for<'de> surp::Decode<'de>,
{
    suite
        .case(Surp::NAME, EncodeFresh, |value| {
            job::<Surp, T>(value, |value| Ok(surp::to_vec(value)?))
        })
        .case(SurpSchema::NAME, EncodeFresh, |value| {
            job::<SurpSchema, T>(value, |value| Ok(surp::encode(value)?))
        })
}

pub fn encode<T>(suite: Builder<T>) -> Builder<T>
where
    T: Serialize + DeserializeOwned + PartialEq + 'static,
    T: surp::Encode + for<'de> surp::Decode<'de>,
{
    suite
        .with(surp)
        .case(RmpNamed::NAME, EncodeFresh, |value| {
            job::<RmpNamed, T>(value, |value| Ok(rmp_serde::to_vec_named(value)?))
        })
        .case(SerdeJson::NAME, EncodeFresh, |value| {
            job::<SerdeJson, T>(value, |value| Ok(serde_json::to_vec(value)?))
        })
        .case(Postcard::NAME, EncodeFresh, |value| {
            job::<Postcard, T>(value, |value| Ok(postcard::to_stdvec(value)?))
        })
}

fn job<F, T>(value: Rc<T>, to_vec: impl Fn(&T) -> Result<Vec<u8>> + 'static) -> Result<Job>
where
    F: Codec<T, Wire = [u8]>,
    T: PartialEq + 'static,
{
    let message = to_vec(&value)?;
    check(&F::default().decode(&message)?, &value)?;
    Ok(Job::new(&message, move || to_vec(black_box(&value))))
}
