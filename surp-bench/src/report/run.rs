//! The results of one run, as stored in `raw.json` and in baselines.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::stats;
use crate::timing::Plan;
use crate::workloads::{Fingerprint, Operation, Scale};

/// How many samples of a case are taken in one pass through the datasets.
pub const ROUNDS_PER_PASS: usize = 7;

/// How much data to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Small datasets, in about a minute
    Ci,
    /// The published sizes, in about ten minutes
    Full,
}

impl Mode {
    pub(super) fn scale(self) -> Scale {
        match self {
            Self::Ci => Scale::Ci,
            Self::Full => Scale::Full,
        }
    }

    /// The most passes. Enough for several samples to lie above the 95th percentile.
    pub(super) fn passes(self) -> usize {
        match self {
            Self::Ci => 10,
            Self::Full => 8,
        }
    }

    pub(super) fn plan(self) -> Plan {
        let sample_time = match self {
            Self::Ci => Duration::from_micros(80),
            Self::Full => Duration::from_micros(500),
        };
        Plan { sample_time, rounds: ROUNDS_PER_PASS, total_time: Duration::ZERO }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Ci => "ci",
            Self::Full => "full",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub version: String,
    pub mode: Mode,
    pub datasets: Vec<Dataset>,
}

impl Run {
    /// Reads a baseline for a run in `mode`.
    pub fn load(path: &Path, mode: Mode) -> Result<Self> {
        let load = || {
            let run: Self = serde_json::from_slice(&fs::read(path)?)?;
            ensure!(run.mode == mode, "it was measured in {} mode", run.mode.name());
            let mut groups = run.datasets.iter().flat_map(|dataset| &dataset.groups);
            ensure!(groups.all(Group::is_whole), "its samples are incomplete");
            Ok(run)
        };
        load().with_context(|| format!("cannot use {} as a baseline", path.display()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    pub name: String,
    pub fingerprint: Fingerprint,
    pub groups: Vec<Group>,
}

impl Dataset {
    pub fn measurements(&self, operation: Operation) -> impl Iterator<Item = &Measurement> {
        let groups = self.groups.iter().filter(move |group| group.operation == operation);
        groups.flat_map(|group| &group.measurements)
    }

    /// Millions of bytes per second, counting the dataset's reference size for every format.
    pub fn throughput(&self, measurement: &Measurement) -> f64 {
        self.fingerprint.reference_size as f64 / stats::median(&measurement.samples_ns) * 1e3
    }
}

/// Every format doing one operation, timed in the same rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub operation: Operation,
    pub measurements: Vec<Measurement>,
}

impl Group {
    /// Whether every format has a time for every round.
    fn is_whole(&self) -> bool {
        let rounds = self.measurements.first().map_or(0, |first| first.samples_ns.len());
        let mut samples = self.measurements.iter().map(|measurement| &measurement.samples_ns);
        rounds > 0
            && samples
                .all(|samples| samples.len() == rounds && samples.iter().all(|&time| time > 0.0))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub format: String,
    pub size: usize,
    /// Present for the encode operation only, since the others use the same message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compressed: Option<Compressed>,
    /// The time of one run, in each round of each pass.
    pub samples_ns: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compressed {
    pub zlib: usize,
    pub zstd: usize,
}
