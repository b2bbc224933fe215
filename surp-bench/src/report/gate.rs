//! The regression gate.
//!
//! Sizes are compared exactly. Times are never compared directly, since the baseline may come from
//! a faster machine: each of Surp's is first divided by the peers' times in the same round.

use std::fmt;

use anyhow::{Result, ensure};

use super::run::{Group, Measurement, ROUNDS_PER_PASS, Run};
use crate::formats::is_surp;
use crate::stats;
use crate::workloads::Operation;

/// Slowdowns, beyond the measured noise, that warn and that fail.
const WARN_AT: f64 = 0.05;
const FAIL_AT: f64 = 0.10;

/// The outcome of a comparison with a baseline, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Nothing changed for the worse, or there was no baseline.
    Pass,
    /// Something is a little slower, or smaller than the baseline knows.
    Warn,
    /// Something is larger, or clearly slower.
    Fail,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Fail => "fail",
        })
    }
}

/// A change that warns or fails.
#[derive(Debug)]
pub struct Finding {
    pub verdict: Verdict,
    pub dataset: String,
    pub operation: Operation,
    pub format: String,
    pub change: String,
}

pub fn verdict(findings: &[Finding]) -> Verdict {
    findings.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::Pass)
}

/// Lists what changed, worst first, or fails if the two runs did not measure the same things.
pub fn compare(baseline: &Run, current: &Run) -> Result<Vec<Finding>> {
    ensure!(
        cases(baseline) == cases(current),
        "the baseline has other datasets, operations or formats; save a new one"
    );
    let mut findings = Vec::new();
    for (old_dataset, dataset) in baseline.datasets.iter().zip(&current.datasets) {
        ensure!(
            old_dataset.fingerprint == dataset.fingerprint,
            "the baseline has other data for {}; save a new one",
            dataset.name
        );
        for (old_group, group) in old_dataset.groups.iter().zip(&dataset.groups) {
            for (old, new) in old_group.measurements.iter().zip(&group.measurements) {
                if !is_surp(&new.format) {
                    ensure!(
                        old.size == new.size,
                        "{} wrote other bytes in the baseline; save a new one",
                        new.format
                    );
                    continue;
                }
                let changes = [
                    size_change(old.size, new.size),
                    slowdown(&peer_ratios(old, old_group), &peer_ratios(new, group)),
                ];
                findings.extend(changes.into_iter().flatten().map(|(verdict, change)| Finding {
                    verdict,
                    dataset: dataset.name.clone(),
                    operation: group.operation,
                    format: new.format.clone(),
                    change,
                }));
            }
        }
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict));
    Ok(findings)
}

fn cases(run: &Run) -> Vec<(&str, Operation, &str)> {
    let mut cases = Vec::new();
    for dataset in &run.datasets {
        for group in &dataset.groups {
            let formats = group.measurements.iter().map(|measurement| &*measurement.format);
            cases.extend(formats.map(|format| (&*dataset.name, group.operation, format)));
        }
    }
    cases
}

/// A smaller message warns, because a stale baseline would let it grow back unnoticed.
fn size_change(old: usize, new: usize) -> Option<(Verdict, String)> {
    let verdict = if new > old { Verdict::Fail } else { Verdict::Warn };
    (new != old).then(|| (verdict, format!("size went from {old} to {new} bytes")))
}

fn slowdown(old_ratios: &[f64], new_ratios: &[f64]) -> Option<(Verdict, String)> {
    if old_ratios.is_empty() || new_ratios.is_empty() {
        return None;
    }
    let (old, new) = (stats::median(old_ratios), stats::median(new_ratios));
    let noise = noise(old_ratios) + noise(new_ratios);
    let change = new / old - 1.0;
    let verdict = match change - noise {
        excess if excess >= FAIL_AT => Verdict::Fail,
        excess if excess >= WARN_AT => Verdict::Warn,
        _ => return None,
    };
    let (change, noise) = (100.0 * change, 100.0 * noise);
    Some((
        verdict,
        format!("time ÷ peers went from {old:.3} to {new:.3} ({change:+.1}%, noise {noise:.1}%)"),
    ))
}

/// Half the range of the passes' medians, as a fraction of the overall median.
fn noise(ratios: &[f64]) -> f64 {
    let passes: Vec<_> = ratios.chunks(ROUNDS_PER_PASS).map(stats::median).collect();
    let range = stats::percentile(&passes, 100) - stats::percentile(&passes, 0);
    range / 2.0 / stats::median(ratios)
}

/// The time in each round over the geometric mean of the peers' times; empty if there are no peers.
fn peer_ratios(measurement: &Measurement, group: &Group) -> Vec<f64> {
    let peers = || group.measurements.iter().filter(|peer| !is_surp(&peer.format));
    let ratio = |(round, time): (usize, &f64)| {
        let times: Vec<_> = peers().map(|peer| peer.samples_ns[round]).collect();
        (!times.is_empty()).then(|| time / stats::geometric_mean(&times))
    };
    measurement.samples_ns.iter().enumerate().filter_map(ratio).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::run::{Dataset, Mode};
    use crate::workloads::Fingerprint;

    fn run(surp: [f64; 3], peer: f64) -> Run {
        let measurement = |format: &str, passes: [f64; 3]| Measurement {
            format: format.to_owned(),
            size: 100,
            compressed: None,
            samples_ns: passes.map(|time| [time; ROUNDS_PER_PASS]).concat(),
        };
        let measurements = vec![measurement("surp", surp), measurement("postcard", [peer; 3])];
        Run {
            version: "test".to_owned(),
            mode: Mode::Ci,
            datasets: vec![Dataset {
                name: "log".to_owned(),
                fingerprint: Fingerprint { sha256: "00".to_owned(), reference_size: 1 },
                groups: vec![Group { operation: Operation::Encode, measurements }],
            }],
        }
    }

    fn judge(current: &Run) -> Result<Verdict> {
        compare(&run([100.0; 3], 200.0), current).map(|findings| verdict(&findings))
    }

    fn judge_changed(change: impl FnOnce(&mut Dataset)) -> Result<Verdict> {
        let mut current = run([100.0; 3], 200.0);
        change(&mut current.datasets[0]);
        judge(&current)
    }

    #[test]
    fn slowdowns_warn_at_five_percent_and_fail_at_ten() {
        for (time, expected) in [
            (50.0, Verdict::Pass),
            (104.0, Verdict::Pass),
            (106.0, Verdict::Warn),
            (109.0, Verdict::Warn),
            (111.0, Verdict::Fail),
        ] {
            assert_eq!(judge(&run([time; 3], 200.0)).unwrap(), expected, "{time}");
        }
    }

    #[test]
    fn the_speed_of_the_machine_cancels_out() {
        assert_eq!(judge(&run([300.0; 3], 600.0)).unwrap(), Verdict::Pass);
        assert_eq!(judge(&run([60.0; 3], 100.0)).unwrap(), Verdict::Fail);
    }

    #[test]
    fn noise_widens_the_thresholds_but_does_not_hide_a_large_slowdown() {
        assert_eq!(judge(&run([100.0, 112.0, 124.0], 200.0)).unwrap(), Verdict::Pass);
        assert_eq!(judge(&run([135.0, 150.0, 165.0], 200.0)).unwrap(), Verdict::Fail);
    }

    #[test]
    fn sizes_are_compared_exactly() {
        let with_size =
            |size| judge_changed(|dataset| dataset.groups[0].measurements[0].size = size);
        assert_eq!(with_size(101).unwrap(), Verdict::Fail);
        assert_eq!(with_size(99).unwrap(), Verdict::Warn);
    }

    #[test]
    fn a_baseline_of_something_else_is_an_error() {
        let error = |change: fn(&mut Dataset)| judge_changed(change).unwrap_err().to_string();
        assert!(
            error(|dataset| dataset.fingerprint.sha256.push('1')).contains("other data for log")
        );
        assert!(
            error(|dataset| dataset.groups.clear())
                .contains("other datasets, operations or formats")
        );
        assert!(
            error(|dataset| dataset.groups[0].measurements[1].size = 7)
                .contains("postcard wrote other bytes")
        );
    }
}
