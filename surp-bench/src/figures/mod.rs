//! The project's performance goals, each measured and marked as met or missed.
//!
//! A figure is a name, an upper limit and a closure, so adding one is a single call in the file
//! for its part of the library.

mod access;
mod files;
mod held_out;
mod json_files;
mod lab;
pub mod memory;
mod scaling;
mod schema_mode;
mod self_describing;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use self::lab::{Lab, Side};
use crate::markdown::escape;
use crate::stats;
use crate::workloads::Operation;

/// The datasets from rust_serialization_benchmark that are not plain floats.
const STRUCTURED: [&str; 3] = ["log", "minecraft_savedata", "mk48"];
const DOCUMENTS: [&str; 6] = [
    "small_objects",
    "string_heavy",
    "nested_deep",
    "binary_blobs",
    "mixed_api_events",
    "numeric_heavy",
];
const VECTORS: [&str; 5] = ["vector_f64", "vector_f32", "vector_u64", "vector_u32", "vector_u16"];
const SMALL_MESSAGES: [&str; 3] = ["option_fields", "nested_object", "one_record"];

/// A list of figures to measure.
#[derive(Default)]
pub struct Figures {
    lab: Lab,
    rows: Vec<Figure>,
}

struct Figure {
    name: String,
    /// The largest value that meets the goal. A figure without one is for information.
    goal: Option<f64>,
    measure: Measure,
}

type Measure = Box<dyn Fn(&Lab) -> Result<Reading>>;

/// A measured value, and the quantities behind it.
struct Reading {
    value: f64,
    detail: String,
}

impl Figures {
    /// Every figure of size and time, with those for the JSON documents in `json_files`.
    pub fn sizes_and_times(json_files: &[PathBuf]) -> Result<Self> {
        let mut figures = Self::default();
        self_describing::add(&mut figures);
        json_files::add(&mut figures, json_files)?;
        schema_mode::add(&mut figures);
        access::add(&mut figures);
        files::add(&mut figures);
        scaling::add(&mut figures);
        held_out::add(&mut figures);
        Ok(figures)
    }

    /// Keeps the figures whose names contain every word of `filter`.
    pub fn matching(mut self, filter: &str) -> Self {
        self.rows.retain(|figure| filter.split_whitespace().all(|word| figure.name.contains(word)));
        self
    }

    /// Whether there is nothing to measure.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Measures each figure, and writes it as a row of a Markdown table as soon as it is known.
    pub fn print(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "| Figure | Measured | Goal | Result | Detail |\n|---|--:|--:|---|---|")?;
        let (mut goals, mut met) = (0, 0);
        for figure in &self.rows {
            let Reading { value, detail } = (figure.measure)(&self.lab)?;
            let (goal, result) = match figure.goal {
                Some(goal) if value <= goal => (format!("≤ {goal}"), "met"),
                Some(goal) => (format!("≤ {goal}"), "**missed**"),
                None => (String::new(), ""),
            };
            goals += usize::from(figure.goal.is_some());
            met += usize::from(figure.goal.is_some_and(|goal| value <= goal));
            let decimals = if value < 0.01 { 5 } else { 3 };
            writeln!(
                out,
                "| {} | {value:.decimals$} | {goal} | {result} | {detail} |",
                escape(&figure.name)
            )?;
        }
        writeln!(out, "\n{met} of {goals} goals met.\n")?;
        Ok(())
    }

    fn add(
        &mut self,
        name: String,
        goal: impl Into<Option<f64>>,
        measure: impl Fn(&Lab) -> Result<Reading> + 'static,
    ) {
        self.rows.push(Figure { name, goal: goal.into(), measure: Box::new(measure) });
    }

    /// Adds the time of `ours` over that of `peer`.
    fn time(&mut self, ours: Side, peer: Side, goal: impl Into<Option<f64>>) {
        let name = if ours.operation == peer.operation {
            format!("{ours} time ÷ {}", peer.format)
        } else {
            format!("{ours} time ÷ {} {}", peer.format, peer.operation)
        };
        self.add(name, goal, move |lab| lab.time(&ours, std::slice::from_ref(&peer)));
    }

    /// Adds the time of one operation in the format `ours` over its time in `peer`.
    fn versus(
        &mut self,
        dataset: &str,
        operation: Operation,
        ours: &'static str,
        peer: &'static str,
        goal: impl Into<Option<f64>>,
    ) {
        let ours = Side::new(dataset, ours, operation);
        self.time(ours.clone(), ours.with_format(peer), goal);
    }

    /// Adds the size of a dataset in the format `ours` over its size in `peer` plus `slack` bytes.
    fn size(
        &mut self,
        dataset: &str,
        ours: &'static str,
        peer: &'static str,
        slack: usize,
        goal: impl Into<Option<f64>>,
    ) {
        let name = match slack {
            0 => format!("{dataset}: {ours} size ÷ {peer}"),
            _ => format!("{dataset}: {ours} size ÷ ({peer} + {slack} bytes)"),
        };
        let dataset = dataset.to_owned();
        self.add(name, goal, move |lab| {
            let size = |format| lab.message(&dataset, format).map(|message| message.len());
            Ok(Reading::bytes(size(ours)?, size(peer)? + slack))
        });
    }

    /// Adds the geometric mean of the time of each side over that of the fastest of `peers`.
    fn mean_time(
        &mut self,
        name: String,
        sides: impl IntoIterator<Item = Side>,
        peers: &'static [&'static str],
        goal: f64,
    ) {
        let sides: Vec<_> = sides.into_iter().collect();
        self.add(
            format!("{name} time ÷ {}, geometric mean", peers.join(" or ")),
            goal,
            move |lab| {
                let (mut ratios, mut details) = (Vec::new(), Vec::new());
                for side in &sides {
                    let peers: Vec<_> = peers.iter().map(|peer| side.with_format(peer)).collect();
                    let ratio = lab.time(side, &peers)?.value;
                    details.push(format!("{} {} {ratio:.2}", side.dataset, side.operation));
                    ratios.push(ratio);
                }
                Ok(Reading { value: stats::geometric_mean(&ratios), detail: details.join(", ") })
            },
        );
    }
}

impl Reading {
    fn bytes(ours: usize, theirs: usize) -> Self {
        Self { value: ours as f64 / theirs as f64, detail: format!("{ours} ÷ {theirs} bytes") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_filtered_and_judged() {
        let mut figures = Figures::default();
        figures.add("log size".to_owned(), 0.5, |_| Ok(Reading::bytes(1, 2)));
        figures.add("log dedup size".to_owned(), 0.5, |_| Ok(Reading::bytes(3, 4)));
        figures.add("mesh size".to_owned(), 0.5, |_| Ok(Reading::bytes(1, 4)));

        let mut table = Vec::new();
        figures.matching("size log").print(&mut table).unwrap();
        let table = String::from_utf8(table).unwrap();
        let rows: Vec<_> = table.trim_end().lines().skip(2).collect();
        assert_eq!(
            rows,
            [
                "| log size | 0.500 | ≤ 0.5 | met | 1 ÷ 2 bytes |",
                "| log dedup size | 0.750 | ≤ 0.5 | **missed** | 3 ÷ 4 bytes |",
                "",
                "1 of 2 goals met.",
            ]
        );
    }
}
