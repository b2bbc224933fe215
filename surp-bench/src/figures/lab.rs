//! Finds cases by name, and measures them for the figures.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Reading;
use crate::job::Job;
use crate::stats;
use crate::timing::{self, Plan};
use crate::workloads::{self, Operation, Scale, Suite};

/// Short enough for all the figures to fit in a minute.
const PLAN: Plan = Plan {
    sample_time: Duration::from_micros(500),
    rounds: 7,
    total_time: Duration::from_millis(150),
};

/// One side of a ratio.
#[derive(Clone)]
pub struct Side {
    pub dataset: String,
    pub format: &'static str,
    pub operation: Operation,
    pub scale: Scale,
}

impl Side {
    pub fn new(dataset: &str, format: &'static str, operation: Operation) -> Self {
        Self { dataset: dataset.to_owned(), format, operation, scale: Scale::Full }
    }

    pub fn with_format(&self, format: &'static str) -> Self {
        Self { format, ..self.clone() }
    }

    pub fn tenfold(&self) -> Self {
        Self { scale: Scale::Tenfold, ..self.clone() }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {} {}", self.dataset, self.format, self.operation)
    }
}

/// Keeps each dataset once it has been generated.
#[derive(Default)]
pub struct Lab {
    suites: RefCell<HashMap<Scale, Vec<Suite>>>,
    documents: Vec<Suite>,
}

impl Lab {
    /// Adds a dataset that the user supplied.
    pub fn add_document(&mut self, suite: Suite) {
        self.documents.push(suite);
    }

    pub fn job(&self, side: &Side) -> Result<Job> {
        let mut suites = self.suites.borrow_mut();
        let suites = suites.entry(side.scale).or_insert_with(|| workloads::all(side.scale));
        let suite = suites.iter().chain(&self.documents).find(|suite| suite.name == side.dataset);
        suite
            .with_context(|| format!("there is no dataset {}", side.dataset))?
            .job(side.format, side.operation)
    }

    pub fn message(&self, dataset: &str, format: &'static str) -> Result<Vec<u8>> {
        Ok(self.job(&Side::new(dataset, format, Operation::Encode))?.message().to_vec())
    }

    /// The median, over the rounds, of the time of `ours` over that of the fastest of `peers`.
    pub fn time(&self, ours: &Side, peers: &[Side]) -> Result<Reading> {
        let mut jobs = [ours]
            .into_iter()
            .chain(peers)
            .map(|side| self.job(side))
            .collect::<Result<Vec<_>>>()?;
        let samples = timing::alternate(&mut jobs, PLAN)?;
        let (ours, peers) = (&samples[0], &samples[1..]);
        let fastest = peers.iter().min_by(|a, b| stats::median(a).total_cmp(&stats::median(b)));
        let fastest = fastest.context("a ratio needs a peer")?;

        let ratios: Vec<_> = ours.iter().zip(fastest).map(|(ours, peer)| ours / peer).collect();
        let typical = |samples| Duration::from_nanos(stats::median(samples).round() as u64);
        let spread = 100.0 * stats::relative_spread(&ratios);
        Ok(Reading {
            value: stats::median(&ratios),
            detail: format!("{:.1?} ÷ {:.1?}, ±{spread:.0}%", typical(ours), typical(fastest)),
        })
    }
}
