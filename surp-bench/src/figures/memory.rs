//! Goals for heap memory.
//!
//! Counting allocations slows them, so these figures are measured by the `memory` binary, and no
//! time is ever measured under its allocator.

use anyhow::Result;

use super::scaling::{self, GROWTH_GOAL};
use super::{Figures, Lab, Reading, Side};
use crate::formats::{Format, Surp, SurpDedup};
use crate::workloads::LOG_ROWS;
use crate::workloads::Operation::{Decode, DecodeBorrowed, EncodeFresh};

/// What a piece of work did to the heap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// How often it allocated or reallocated.
    pub allocations: usize,
    /// The most bytes that it held at once.
    pub peak: usize,
    /// The bytes that it still held at the end.
    pub kept: usize,
}

/// Runs a piece of work under a counting allocator.
pub type Probe = fn(&mut dyn FnMut()) -> Usage;

/// Every figure of memory.
pub fn figures(probe: Probe) -> Figures {
    let mut figures = Figures::default();
    // From a fresh start, since a warm encoder already holds its memory.
    for side in scaling::sides([EncodeFresh, Decode]) {
        let name = format!("{side} peak memory, scaling to ten times the records");
        figures.add(name, GROWTH_GOAL, move |lab| {
            let peak = |side: &Side| usage(lab, probe, side).map(|usage| usage.peak);
            Ok(Reading::bytes(peak(&side.tenfold())?, peak(&side)?))
        });
    }
    for format in [Surp::NAME, SurpDedup::NAME] {
        let side = Side::new("log", format, DecodeBorrowed);
        // A list that grows takes a few allocations; one for each string would make this 4.
        figures.add(format!("{side} memory allocations per row"), 0.01, move |lab| {
            let allocations = usage(lab, probe, &side)?.allocations;
            Ok(Reading {
                value: allocations as f64 / LOG_ROWS as f64,
                detail: format!("{allocations} in all"),
            })
        });
    }
    figures
}

fn usage(lab: &Lab, probe: Probe, side: &Side) -> Result<Usage> {
    let mut job = lab.job(side)?;
    let mut outcome = Ok(());
    let usage = probe(&mut || outcome = job.run_and_leak());
    outcome.map(|()| usage)
}
