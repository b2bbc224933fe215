//! One operation, checked once and ready to repeat.
//!
//! Types are erased here, so that nothing further on is compiled for each format and dataset.

use std::hint::black_box;
use std::mem;
use std::rc::Rc;

use anyhow::{Result, ensure};

use crate::formats::{Codec, Encodes, Format, Wire};

/// An operation on one message, which has been seen to give the right result.
pub struct Job {
    message: Vec<u8>,
    step: Box<dyn Step>,
}

/// Which way a value goes through a format.
#[derive(Clone, Copy, Debug)]
pub enum Direction {
    /// Into the format's reused buffer.
    Encode,
    /// From its message to an owned value, which is then dropped.
    Decode,
    /// There and back.
    RoundTrip,
}

impl Job {
    /// Wraps `step`, which writes or reads `message`. The caller has checked its result.
    ///
    /// Dropping the result of `step` is part of the work.
    pub fn new<R>(message: &[u8], step: impl FnMut() -> Result<R> + 'static) -> Self {
        Self { message: message.to_vec(), step: Box::new(step) }
    }

    /// Takes `value` through the format `F`, one way or both.
    pub fn coding<F: Codec<T>, T: PartialEq + 'static>(
        value: Rc<T>,
        direction: Direction,
    ) -> Result<Self> {
        let (mut writer, mut reader) = (F::default(), F::default());
        let message = writer.encode(&value)?.keep();
        check(&reader.decode(&message)?, &value)?;
        Ok(Self {
            message: message.bytes().to_vec(),
            step: Box::new(Coding { value, direction, writer, reader, message }),
        })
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
        self.step.repeat(repeats, Results::Drop)
    }

    /// Runs the operation and leaks its result, so that an allocator can tell result from scratch.
    pub fn run_and_leak(&mut self) -> Result<()> {
        self.step.repeat(1, Results::Leak)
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

/// What becomes of each run's result.
#[derive(Clone, Copy, PartialEq)]
enum Results {
    Drop,
    Leak,
}

impl Results {
    fn dispose<R>(self, result: R) {
        black_box(&result);
        if self == Self::Leak {
            mem::forget(result);
        }
    }
}

trait Step {
    fn repeat(&mut self, repeats: u64, results: Results) -> Result<()>;
}

impl<R, F: FnMut() -> Result<R>> Step for F {
    fn repeat(&mut self, repeats: u64, results: Results) -> Result<()> {
        for _ in 0..repeats {
            results.dispose(self()?);
        }
        Ok(())
    }
}

/// One type for all three directions, since it is compiled for hundreds of pairs of `F` and `T`.
struct Coding<F: Format, T> {
    value: Rc<T>,
    direction: Direction,
    writer: F,
    reader: F,
    message: <F::Wire as Wire>::Kept,
}

impl<F: Codec<T>, T> Step for Coding<F, T> {
    fn repeat(&mut self, repeats: u64, results: Results) -> Result<()> {
        for _ in 0..repeats {
            let wire = black_box(match self.direction {
                Direction::Decode => &*self.message,
                Direction::Encode | Direction::RoundTrip => {
                    self.writer.encode(black_box(&self.value))?
                }
            });
            if let Direction::Decode | Direction::RoundTrip = self.direction {
                results.dispose(self.reader.decode(wire)?);
            }
        }
        Ok(())
    }
}
