//! Decoding to a value that borrows its text from the message.

use std::hint::black_box;

use super::{Builder, Operation};
use crate::datasets::log::{Logs, LogsRef};
use crate::formats::{
    Bincode, Bitcode, Decodes, Encodes, Postcard, RmpNamed, RmpUnnamed, SerdeJson, Surp, SurpDedup,
    SurpSchema, SurpSchemaDedup, Wincode,
};
use crate::job::{Job, check, message_of};

pub fn log(suite: Builder<Logs>) -> Builder<Logs> {
    suite
        .with(add::<Surp>)
        .with(add::<SurpDedup>)
        .with(add::<RmpNamed>)
        .with(add::<SerdeJson>)
        .with(add::<RmpUnnamed>)
        .with(add::<Postcard>)
        .with(add::<SurpSchema>)
        .with(add::<SurpSchemaDedup>)
        .with(add::<Bincode>)
        .with(add::<Wincode>)
        .with(add::<Bitcode>)
}

fn add<F>(suite: Builder<Logs>) -> Builder<Logs>
where
    F: Encodes<Logs> + for<'de> Decodes<'de, LogsRef<'de>>,
{
    suite.case(F::NAME, Operation::DecodeBorrowed, |logs| {
        let message = message_of::<F, _>(&*logs)?;
        let mut format = F::default();
        check(&format.decode(&message)?, &logs.borrowed())?;
        Ok(Job::on_message::<F::Wire, _>(message, move |wire| {
            black_box(&format.decode(wire)?);
            Ok(())
        }))
    })
}
