//! Runs every case, showing progress on a terminal.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::run::{Compressed, Dataset, Group, Measurement};
use crate::compression::{zlib_size, zstd_size};
use crate::timing::{self, Plan};
use crate::workloads::{Operation, Suite};

/// Takes the suites by value, so that each one's data is freed before the next is generated.
pub fn all(suites: Vec<Suite>, plan: Plan) -> Result<Vec<Dataset>> {
    let cases: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    let progress = ProgressBar::new(cases as u64)
        .with_style(ProgressStyle::with_template("{elapsed_precise} {bar:30} {pos}/{len} {msg}")?)
        .with_finish(ProgressFinish::AndClear);
    suites.into_iter().map(|suite| dataset(&suite, plan, &progress)).collect()
}

fn dataset(suite: &Suite, plan: Plan, progress: &ProgressBar) -> Result<Dataset> {
    let mut groups: Vec<Group> = Vec::new();
    for case in &suite.cases {
        if groups.iter().all(|group| group.operation != case.operation) {
            progress.set_message(format!("{} {}", suite.name, case.operation));
            let group = group(suite, case.operation, plan)?;
            progress.inc(group.measurements.len() as u64);
            groups.push(group);
        }
    }
    Ok(Dataset { name: suite.name.clone(), fingerprint: suite.fingerprint().clone(), groups })
}

fn group(suite: &Suite, operation: Operation, plan: Plan) -> Result<Group> {
    let cases = suite.cases.iter().filter(|case| case.operation == operation);
    let formats: Vec<_> = cases.map(|case| case.format).collect();
    let mut jobs =
        formats.iter().map(|format| suite.job(format, operation)).collect::<Result<Vec<_>>>()?;
    let samples = timing::alternate(&mut jobs, plan)?;

    let mut measurements = Vec::new();
    for ((format, job), samples_ns) in formats.into_iter().zip(jobs).zip(samples) {
        let message = job.message();
        let compressed = match operation {
            Operation::Encode => {
                Some(Compressed { zlib: zlib_size(message)?, zstd: zstd_size(message)? })
            }
            _ => None,
        };
        measurements.push(Measurement {
            format: format.to_owned(),
            size: message.len(),
            compressed,
            samples_ns,
        });
    }
    Ok(Group { operation, measurements })
}
