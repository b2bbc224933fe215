//! The report's CSV and Markdown files.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::gate::{self, Finding};
use super::run::Run;
use crate::markdown::escape;
use crate::stats;
use crate::workloads::Operation;

#[derive(Serialize)]
struct SummaryRow<'a> {
    format: &'a str,
    dataset: &'a str,
    operation: Operation,
    median_ns: String,
    p95_ns: String,
    cv_pct: String,
    throughput_mbps: String,
    serialized_size: usize,
    runs: usize,
}

/// `summary.csv`.
pub fn summary(run: &Run) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for dataset in &run.datasets {
        for group in &dataset.groups {
            for measurement in &group.measurements {
                let samples = &measurement.samples_ns;
                writer.serialize(SummaryRow {
                    format: &measurement.format,
                    dataset: &dataset.name,
                    operation: group.operation,
                    median_ns: format!("{:.1}", stats::median(samples)),
                    p95_ns: format!("{:.1}", stats::percentile(samples, 95)),
                    cv_pct: format!("{:.1}", 100.0 * stats::coefficient_of_variation(samples)),
                    throughput_mbps: format!("{:.1}", dataset.throughput(measurement)),
                    serialized_size: measurement.size,
                    runs: samples.len(),
                })?;
            }
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// `size_comparison.md`.
pub fn sizes(run: &Run) -> Result<String> {
    let mut page = format!(
        "# Sizes\n\n{} Sizes are in bytes, smallest first; zlib and zstd run at their default levels.\n",
        label(run)
    );
    for dataset in &run.datasets {
        writeln!(
            page,
            "\n## {}\n\n| Format | Raw | zlib | zstd |\n|---|--:|--:|--:|",
            dataset.name
        )?;
        let mut measurements: Vec<_> = dataset.measurements(Operation::Encode).collect();
        measurements.sort_by_key(|measurement| measurement.size);
        for measurement in measurements {
            if let Some(compressed) = measurement.compressed {
                let (format, raw) = (&measurement.format, measurement.size);
                writeln!(page, "| {format} | {raw} | {} | {} |", compressed.zlib, compressed.zstd)?;
            }
        }
    }
    Ok(page)
}

/// `regression_report.md`, given the baseline and the outcome of comparing with it, if any.
pub fn regressions(run: &Run, comparison: Option<(&Run, &Result<Vec<Finding>>)>) -> Result<String> {
    let mut page = format!("# Regressions\n\n{}\n\n", label(run));
    match comparison {
        None => writeln!(page, "No baseline was given, so nothing was compared.")?,
        Some((_, Err(error))) => writeln!(page, "**error**: {}", escape(&error.to_string()))?,
        Some((baseline, Ok(findings))) => {
            writeln!(
                page,
                "Against version {}: **{}**.",
                escape(&baseline.version),
                gate::verdict(findings)
            )?;
            if !findings.is_empty() {
                writeln!(
                    page,
                    "\n| Verdict | Dataset | Operation | Format | Change |\n|---|---|---|---|---|"
                )?;
            }
            for Finding { verdict, dataset, operation, format, change } in findings {
                writeln!(page, "| {verdict} | {dataset} | {operation} | {format} | {change} |")?;
            }
        }
    }
    Ok(page)
}

fn label(run: &Run) -> String {
    format!("Version {}, {} mode.", escape(&run.version), run.mode.name())
}
