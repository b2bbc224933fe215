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
use crate::workloads::{self, Case, Operation, Scale, Suite};

const PLAN: Plan = Plan {
    sample_time: Duration::from_micros(500),
    rounds: 7,
    total_time: Duration::from_millis(150),
};

/// One side of a ratio.
#[derive(Clone, PartialEq)]
pub struct Side {
    pub dataset: String,
    pub format: &'static str,
    pub operation: Operation,
    pub scale: Scale,
}

impl Side {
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
    /// The datasets that the user supplied.
    pub documents: Vec<Suite>,
}

impl Lab {
    /// Every case at the published size. A round trip would only repeat two others.
    pub fn sides(&self) -> Vec<Side> {
        let (mut sides, scale) = (Vec::new(), Scale::Full);
        for suite in workloads::all(scale).iter().chain(&self.documents) {
            for &Case { format, operation, .. } in &suite.cases {
                if operation != Operation::RoundTrip {
                    sides.push(Side { dataset: suite.name.clone(), format, operation, scale });
                }
            }
        }
        sides
    }

    pub fn job(&self, side: &Side) -> Result<Job> {
        let mut suites = self.suites.borrow_mut();
        let suites = suites.entry(side.scale).or_insert_with(|| workloads::all(side.scale));
        let suite = suites.iter().chain(&self.documents).find(|suite| suite.name == side.dataset);
        suite
            .with_context(|| format!("there is no dataset {}", side.dataset))?
            .job(side.format, side.operation)
    }

    pub fn time(&self, ours: &Side, peer: &Side) -> Result<Reading> {
        time_ratio(self.job(ours)?, self.job(peer)?)
    }
}

/// The median, over the rounds, of the time of `ours` over that of `peer`.
pub fn time_ratio(ours: Job, peer: Job) -> Result<Reading> {
    let samples = timing::alternate(&mut [ours, peer], PLAN)?;
    let (ours, peer) = (&samples[0], &samples[1]);
    let ratios: Vec<_> = ours.iter().zip(peer).map(|(ours, peer)| ours / peer).collect();
    let typical = |samples| Duration::from_nanos(stats::median(samples).round() as u64);
    let spread = 100.0 * stats::relative_spread(&ratios);
    Ok(Reading {
        value: stats::median(&ratios),
        detail: format!("{:.1?} ÷ {:.1?}, ±{spread:.0}%", typical(ours), typical(peer)),
    })
}
