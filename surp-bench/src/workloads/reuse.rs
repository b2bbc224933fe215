//! Decoding into a value that an earlier message left behind.
//!
//! Two messages take turns, the second with its rows moved on by one. A value that always got the
//! same message back would never have to change a length or a variant.

use std::hint::black_box;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Builder;
use super::Operation::DecodeInto;
use crate::formats::{Bitcode, Format, Postcard, Prost, Refills, SurpSchema, ToMessage};
use crate::job::{Job, check, message_of};

/// `rotate` moves the dataset's rows on by one.
pub fn add<T>(suite: Builder<T>, rotate: fn(&mut T)) -> Builder<T>
where
    T: Clone + PartialEq + Serialize + DeserializeOwned + ToMessage + 'static,
    SurpSchema: Refills<T>,
    Bitcode: Refills<T>,
{
    let both = move |value: &T| {
        let mut rotated = value.clone();
        rotate(&mut rotated);
        [value.clone(), rotated]
    };
    suite
        .case(SurpSchema::NAME, DecodeInto, move |value| job::<SurpSchema, T>(both(&value)))
        .case(Postcard::NAME, DecodeInto, move |value| job::<Postcard, T>(both(&value)))
        .case(Bitcode::NAME, DecodeInto, move |value| job::<Bitcode, T>(both(&value)))
        .case(Prost::NAME, DecodeInto, move |value| {
            job::<Prost, _>(both(&value).map(|value| value.to_message()))
        })
}

fn job<F: Refills<T, Wire = [u8]>, T: PartialEq + 'static>(values: [T; 2]) -> Result<Job> {
    let messages = [message_of::<F, T>(&values[0])?, message_of::<F, T>(&values[1])?];
    let mut format = F::default();
    let mut value = format.decode(&messages[0])?;
    for turn in [1, 0] {
        format.refill(&messages[turn], &mut value)?;
        check(&value, &values[turn])?;
    }
    let (first, mut turn) = (messages[0].clone(), 0);
    Ok(Job::new(&first, move || {
        turn ^= 1;
        format.refill(black_box(&messages[turn]), black_box(&mut value))
    }))
}
