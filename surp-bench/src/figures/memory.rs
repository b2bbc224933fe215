//! Goals for heap memory.
//!
//! Counting allocations slows them, so these figures are measured by the `memory` binary, and no
//! time is ever measured under its allocator.

use anyhow::Result;

use super::scaling::{self, GROWTH_GOAL};
use super::{DOCUMENTS, Figures, Lab, Reading, STRUCTURED, Side};
use crate::formats::{Format, Surp, SurpDedup, SurpSchema};
use crate::workloads::LOG_ROWS;
use crate::workloads::Operation::{Decode, DecodeBorrowed, Encode, EncodeFresh, ReadOne};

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
    for format in [Surp::NAME, SurpDedup::NAME, SurpSchema::NAME] {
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
    for dataset in ["one_record", "log"] {
        let side = Side::new(dataset, SurpSchema::NAME, ReadOne);
        figures.add(format!("{side} memory allocations"), 0.0, move |lab| {
            Ok(Reading {
                value: usage(lab, probe, &side)?.allocations as f64,
                detail: String::new(),
            })
        });
    }
    scratch(&mut figures, probe);
    figures
}

/// Schema mode's scratch: the heap that it uses beyond its warm output buffer and its result.
fn scratch(figures: &mut Figures, probe: Probe) {
    let scratch =
        move |lab: &Lab, side: &Side| usage(lab, probe, side).map(|usage| usage.peak - usage.kept);
    for operation in [Encode, Decode] {
        let name = format!("{} {operation} scratch memory in MB, worst dataset", SurpSchema::NAME);
        figures.add(name, 1.0, move |lab| {
            let mut worst = (0, "");
            for dataset in STRUCTURED.into_iter().chain(DOCUMENTS).chain(["mesh", "mesh_packed"]) {
                let side = Side::new(dataset, SurpSchema::NAME, operation);
                worst = worst.max((scratch(lab, &side)?, dataset));
            }
            let (bytes, dataset) = worst;
            Ok(Reading {
                value: bytes as f64 / 1e6,
                detail: format!("{bytes} bytes for {dataset}"),
            })
        });
        for dataset in STRUCTURED {
            let side = Side::new(dataset, SurpSchema::NAME, operation);
            // Scratch must not grow with the rows, but the largest of more blocks is a little larger.
            figures.add(
                format!("{side} scratch memory, scaling to ten times the records"),
                1.25,
                move |lab| {
                    let nonzero = |side: &Side| scratch(lab, side).map(|bytes| bytes.max(1));
                    Ok(Reading::bytes(nonzero(&side.tenfold())?, nonzero(&side)?))
                },
            );
        }
    }
}

fn usage(lab: &Lab, probe: Probe, side: &Side) -> Result<Usage> {
    let mut job = lab.job(side)?;
    let mut outcome = Ok(());
    let usage = probe(&mut || outcome = job.run_and_leak());
    outcome.map(|()| usage)
}
