//! One operation, checked once and ready to repeat.
//!
//! Types are erased here, so that nothing further on is compiled for each format and dataset.

use std::hint::black_box;
use std::mem;
use std::rc::Rc;

use anyhow::{Result, ensure};

use crate::formats::{Codec, Decodes, Encodes, Wire};

/// An operation on one message, which has been seen to give the right result.
pub struct Job {
    message: Vec<u8>,
    step: Box<dyn Step>,
}

impl Job {
    /// Wraps `step`, which writes or reads `message`. The caller has checked its result.
    ///
    /// Dropping the result of `step` is part of the work.
    pub fn new<R>(message: &[u8], step: impl FnMut() -> Result<R> + 'static) -> Self {
        Self { message: message.to_vec(), step: Box::new(step) }
    }

    /// Encodes `value` into the format's reused buffer.
    pub fn encode<F: Codec<T>, T: PartialEq + 'static>(value: Rc<T>) -> Result<Self> {
        let mut format = F::default();
        let message = checked_message(&mut format, &*value)?;
        Ok(Self::new(message.bytes(), move || {
            black_box(format.encode(black_box(&*value))?);
            Ok(())
        }))
    }

    /// Decodes the encoding of `value` to an owned value, and drops that.
    pub fn decode<F: Codec<T>, T: PartialEq + 'static>(value: Rc<T>) -> Result<Self> {
        let mut format = F::default();
        let message = checked_message(&mut format, &*value)?;
        Ok(Self::on_message::<F::Wire, T>(message, move |wire| format.decode(wire)))
    }

    /// Encodes `value` and decodes the result.
    pub fn round_trip<F: Codec<T>, T: PartialEq + 'static>(value: Rc<T>) -> Result<Self> {
        let (mut writer, mut reader) = (F::default(), F::default());
        let message = checked_message(&mut writer, &*value)?;
        Ok(Self::new(message.bytes(), move || {
            reader.decode(black_box(writer.encode(black_box(&*value))?))
        }))
    }

    /// Runs `step` on `message`, for a result that does not borrow from it.
    pub fn on_message<W: Wire + ?Sized, R>(
        message: W::Kept,
        mut step: impl FnMut(&W) -> Result<R> + 'static,
    ) -> Self {
        let bytes = message.bytes().to_vec();
        Self::new(&bytes, move || step(black_box(&*message)))
    }

    /// The message that this job writes or reads.
    pub fn message(&self) -> &[u8] {
        &self.message
    }

    /// Runs the operation `repeats` times, with one dynamic call for all of them.
    pub fn run(&mut self, repeats: u64) -> Result<()> {
        self.step.repeat(repeats)
    }

    /// Runs the operation and leaks its result, so that an allocator can tell result from scratch.
    pub fn run_and_leak(&mut self) -> Result<()> {
        self.step.leak()
    }
}

/// Encodes `value` once with a new `F`.
pub fn message_of<F: Encodes<T>, T>(value: &T) -> Result<<F::Wire as Wire>::Kept> {
    Ok(F::default().encode(value)?.keep())
}

/// Fails unless an operation's result is the expected one.
pub fn check<T: PartialEq + ?Sized>(result: &T, expected: &T) -> Result<()> {
    ensure!(result == expected, "the result differs from the input");
    Ok(())
}

fn checked_message<F: Codec<T>, T: PartialEq>(
    format: &mut F,
    value: &T,
) -> Result<<F::Wire as Wire>::Kept> {
    let message = format.encode(value)?.keep();
    check(&Decodes::decode(format, &message)?, value)?;
    Ok(message)
}

trait Step {
    fn repeat(&mut self, repeats: u64) -> Result<()>;
    fn leak(&mut self) -> Result<()>;
}

impl<R, F: FnMut() -> Result<R>> Step for F {
    fn repeat(&mut self, repeats: u64) -> Result<()> {
        for _ in 0..repeats {
            // By reference, so that the harness adds no copy of a large result.
            match &self() {
                Ok(result) => black_box(result),
                Err(error) => anyhow::bail!("{error:#}"),
            };
        }
        Ok(())
    }

    fn leak(&mut self) -> Result<()> {
        self().map(|result| mem::forget(black_box(result)))
    }
}
