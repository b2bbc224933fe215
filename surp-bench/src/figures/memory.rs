//! Figures of heap memory.
//!
//! Counting allocations slows them, so these figures are measured by the `memory` binary, and no
//! time is ever measured under its allocator.

use anyhow::Result;

use super::{Figures, Lab, Reading, Side, grows};
use crate::formats::is_surp;
use crate::workloads::Operation::{Decode, Encode, EncodeFresh};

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
    for side in figures.lab.sides().into_iter().filter(|side| is_surp(side.format)) {
        // A warm encoder already holds its memory, so its peak is scratch.
        if grows(&side, &[Encode, EncodeFresh, Decode]) {
            let (name, side) =
                (format!("{side} peak memory, scaling to ten times the records"), side.clone());
            figures.add(name, move |lab| {
                let peak = |side: &Side| usage(lab, probe, side).map(|usage| usage.peak.max(1));
                Ok(Reading::bytes(peak(&side.tenfold())?, peak(&side)?))
            });
        }
        // Scratch is the heap that is used beyond a warm output buffer and the result.
        figures.add(format!("{side} scratch memory in MB, and allocations"), move |lab| {
            let Usage { allocations, peak, kept } = usage(lab, probe, &side)?;
            let detail = format!("{} bytes; {allocations} allocations in all", peak - kept);
            Ok(Reading { value: (peak - kept) as f64 / 1e6, detail })
        });
    }
    figures.add_memory_of_parts(probe);
    figures
}

fn usage(lab: &Lab, probe: Probe, side: &Side) -> Result<Usage> {
    let mut job = lab.job(side)?;
    let mut outcome = Ok(());
    let usage = probe(&mut || outcome = job.run_and_leak());
    outcome.map(|()| usage)
}
