//! Reading and changing fields without decoding the whole message.
//!
//! Every operation starts from the bytes, so validation is included. An update works on a copy.

mod paths;
mod peers;
mod tasks;
mod views;

use std::hint::black_box;
use std::ops::Deref;

use anyhow::Result;

pub use self::paths::new_keys;
use super::Builder;
use crate::datasets::log::Logs;
use crate::datasets::mesh::PackedMesh;
use crate::datasets::minecraft_savedata::Players;
use crate::datasets::mk48::Updates;
use crate::datasets::one_record::Record;
use crate::formats::{Codec, Encodes, Wire};
use crate::job::{Job, check, message_of};

pub fn one_record(suite: Builder<Record>) -> Builder<Record> {
    suite.with(paths::one_record).with(views::one_record).with(peers::one_record)
}

pub fn log(suite: Builder<Logs>) -> Builder<Logs> {
    suite.with(paths::log).with(views::log).with(peers::log)
}

pub fn mesh(suite: Builder<PackedMesh>) -> Builder<PackedMesh> {
    suite.with(views::mesh).with(peers::mesh)
}

pub fn minecraft_savedata(suite: Builder<Players>) -> Builder<Players> {
    suite.with(views::minecraft_savedata).with(peers::minecraft_savedata)
}

pub fn mk48(suite: Builder<Updates>) -> Builder<Updates> {
    suite.with(views::mk48).with(peers::mk48)
}

/// A job in which `step` finds in the bytes what `task` finds in the value.
fn read<F: Encodes<T, Wire = [u8]>, T, R: PartialEq>(
    value: &T,
    task: fn(&T) -> R,
    step: impl Fn(&[u8]) -> Result<R> + 'static,
) -> Result<Job> {
    let message = message_of::<F, T>(value)?;
    check(&step(&message)?, &task(value))?;
    Ok(Job::on_message(message, step))
}

/// Like [`read`], for text that is borrowed from the bytes.
fn read_text<F: Encodes<T, Wire = [u8]>, T>(
    value: &T,
    task: fn(&T) -> &str,
    step: impl Fn(&[u8]) -> Result<&str> + 'static,
) -> Result<Job> {
    let message = message_of::<F, T>(value)?;
    check(step(&message)?, task(value))?;
    Ok(Job::on_message(message, move |wire: &[u8]| {
        black_box(step(wire)?);
        Ok(())
    }))
}

/// A job in which `step` gives new bytes with the change that `task` makes to the value.
fn update<F: Codec<T, Wire = [u8]>, T: Clone + PartialEq, B: Deref<Target = [u8]>>(
    value: &T,
    task: fn(&mut T),
    step: impl Fn(&[u8]) -> Result<B> + 'static,
) -> Result<Job> {
    let message = message_of::<F, T>(value)?;
    let mut expected = value.clone();
    task(&mut expected);
    check(&F::default().decode(&step(&message)?.keep())?, &expected)?;
    Ok(Job::on_message(message, step))
}
