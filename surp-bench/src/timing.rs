//! Timing of several jobs in alternating rounds.
//!
//! A machine's speed drifts from second to second. Each round therefore times every job once, so
//! that a slow moment weighs on all of them and cancels out of their ratios.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::datasets::rng::Rng;
use crate::job::Job;

/// How long to measure.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// A sample repeats its job for about this long, to rise above the clock's cost.
    pub sample_time: Duration,
    /// The least number of rounds.
    pub rounds: usize,
    /// Further rounds are run until this much time has passed.
    pub total_time: Duration,
}

/// Gives, for each job, its nanoseconds per run in each round.
pub fn alternate(jobs: &mut [Job], plan: Plan) -> Result<Vec<Vec<f64>>> {
    let repeats =
        jobs.iter_mut().map(|job| calibrate(job, plan.sample_time)).collect::<Result<Vec<_>>>()?;
    let mut samples = vec![Vec::new(); jobs.len()];
    let mut order: Vec<_> = (0..jobs.len()).collect();
    let mut rng = Rng::new(0xC005_0401);
    let start = Instant::now();
    let mut rounds = 0;
    while rounds < plan.rounds || start.elapsed() < plan.total_time {
        // A job inherits the caches and the heap of the one before it, so that must vary.
        shuffle(&mut order, &mut rng);
        for &i in &order {
            let elapsed = time(&mut jobs[i], repeats[i])?;
            samples[i].push(elapsed.as_nanos().max(1) as f64 / repeats[i] as f64);
        }
        rounds += 1;
    }
    Ok(samples)
}

/// Finds how many runs fill `sample_time`, which also warms the job up.
fn calibrate(job: &mut Job, sample_time: Duration) -> Result<u64> {
    let mut repeats = 1;
    // The first run of a job may pay for page faults, so a long time must be seen twice.
    while time(job, repeats)? < sample_time || time(job, repeats)? < sample_time {
        repeats *= 2;
    }
    Ok(repeats)
}

fn time(job: &mut Job, repeats: u64) -> Result<Duration> {
    let start = Instant::now();
    job.run(repeats)?;
    Ok(start.elapsed())
}

fn shuffle(items: &mut [usize], rng: &mut Rng) {
    for last in (1..items.len()).rev() {
        items.swap(last, rng.index(last + 1));
    }
}
