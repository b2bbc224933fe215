//! `standings.md`: each of Surp's modes against the best peer, case by case.

use std::fmt::Write;

use anyhow::Result;

use super::run::{Dataset, Measurement, Run};
use crate::formats::{Format, PlainCopy, Surp, SurpSchema, is_surp};
use crate::stats;
use crate::workloads::Operation::{self, Decode, Encode, RoundTrip};

pub fn page(run: &Run) -> Result<String> {
    let mut page = String::from(
        "# Standings\n\nA cell gives schema mode ÷ the best peer, self-describing mode ÷ that peer, \
         and the peer. Above 1, the peer wins.\n\n\
         | Dataset | Size | Encode time | Decode time |\n|---|---|---|---|\n",
    );
    for dataset in &run.datasets {
        let cells =
            [cell(dataset, Encode, size), cell(dataset, Encode, time), cell(dataset, Decode, time)];
        if let [Some(size), Some(encode), Some(decode)] = cells {
            writeln!(page, "| {} | {size} | {encode} | {decode} |", dataset.name)?;
        }
    }

    page.push_str("\n| Dataset | Operation | Time |\n|---|---|---|\n");
    for dataset in &run.datasets {
        for operation in dataset.groups.iter().map(|group| group.operation) {
            if !matches!(operation, Encode | Decode | RoundTrip)
                && let Some(cell) = cell(dataset, operation, time)
            {
                writeln!(page, "| {} | {operation} | {cell} |", dataset.name)?;
            }
        }
    }
    Ok(page)
}

fn size(measurement: &Measurement) -> f64 {
    measurement.size as f64
}

fn time(measurement: &Measurement) -> f64 {
    stats::median(&measurement.samples_ns)
}

/// `None` where no peer does the operation.
fn cell(dataset: &Dataset, operation: Operation, cost: fn(&Measurement) -> f64) -> Option<String> {
    let all = || dataset.measurements(operation);
    let peers = all().filter(|it| !is_surp(&it.format) && it.format != PlainCopy::NAME);
    let best = peers.min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
    let ratio = |format| match all().find(|it| it.format == format).map(|it| cost(it) / cost(best))
    {
        Some(ratio @ ..0.1) => format!("{ratio:.3}"),
        Some(ratio) => format!("{ratio:.2}"),
        None => "–".to_owned(),
    };
    Some(format!("{} / {} {}", ratio(SurpSchema::NAME), ratio(Surp::NAME), best.format))
}
