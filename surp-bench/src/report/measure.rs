//! Runs every case, showing progress on a terminal.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::run::{Compressed, Dataset, Group, Measurement};
use crate::compression::{zlib_size, zstd_size};
use crate::timing::{self, Plan};
use crate::workloads::{Case, Operation, Suite};

/// After its first pass, a group of cases is left out once it has had this much time. A round trip
/// gets a third of it, since it only repeats the two other ways.
const GROUP_TIME: Duration = Duration::from_secs(3);
/// On a slow machine, no further pass is measured after this.
const RUN_TIME: Duration = Duration::from_secs(7 * 60);

/// Goes through all the suites up to `passes` times, following `plan` for each group of cases.
///
/// Even ratios shift with a machine's load and the layout of the heap. Samples taken in one burst
/// would agree with each other and hide that, so they are spread over the whole run.
pub fn all(suites: &[Suite], passes: usize, plan: Plan) -> Result<Vec<Dataset>> {
    let cases: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    let progress = ProgressBar::new((cases * passes) as u64)
        .with_style(ProgressStyle::with_template("{elapsed_precise} {bar:30} {percent}% {msg}")?)
        .with_finish(ProgressFinish::AndClear);

    let start = Instant::now();
    let mut datasets = Vec::new();
    for suite in suites {
        progress.set_message(format!("{} sizes", suite.name));
        datasets.push(sizes(suite)?);
    }
    let mut spent = vec![Duration::ZERO; datasets.iter().map(|dataset| dataset.groups.len()).sum()];
    for pass in 0..passes {
        let mut spent = spent.iter_mut();
        for (suite, dataset) in suites.iter().zip(&mut datasets) {
            for (group, spent) in dataset.groups.iter_mut().zip(&mut spent) {
                progress.set_message(format!("{} {}", suite.name, group.operation));
                let share = if group.operation == Operation::RoundTrip { 3 } else { 1 };
                if pass == 0 || (*spent < GROUP_TIME / share && start.elapsed() < RUN_TIME) {
                    let begun = Instant::now();
                    add_samples(group, suite, plan)?;
                    *spent += begun.elapsed();
                }
                progress.inc(group.measurements.len() as u64);
            }
        }
    }
    Ok(datasets)
}

/// Groups a suite's cases by operation, with their sizes and no samples yet.
fn sizes(suite: &Suite) -> Result<Dataset> {
    let mut groups: Vec<Group> = Vec::new();
    for &Case { format, operation, .. } in &suite.cases {
        let job = suite.job(format, operation)?;
        let message = job.message();
        let compressed = match operation {
            Operation::Encode => {
                Some(Compressed { zlib: zlib_size(message)?, zstd: zstd_size(message)? })
            }
            _ => None,
        };
        let measurement = Measurement {
            format: format.to_owned(),
            size: message.len(),
            compressed,
            samples_ns: Vec::new(),
        };
        match groups.iter_mut().find(|group| group.operation == operation) {
            Some(group) => group.measurements.push(measurement),
            None => groups.push(Group { operation, measurements: vec![measurement] }),
        }
    }
    Ok(Dataset { name: suite.name.clone(), fingerprint: suite.fingerprint().clone(), groups })
}

fn add_samples(group: &mut Group, suite: &Suite, plan: Plan) -> Result<()> {
    let job = |measurement: &Measurement| suite.job(&measurement.format, group.operation);
    let mut jobs = group.measurements.iter().map(job).collect::<Result<Vec<_>>>()?;
    let samples = timing::alternate(&mut jobs, plan)?;
    for (measurement, samples) in group.measurements.iter_mut().zip(samples) {
        measurement.samples_ns.extend(samples);
    }
    Ok(())
}
