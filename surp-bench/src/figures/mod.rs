//! Single ratios, measured on demand: each of Surp's cases beside its yardsticks.

mod json_files;
mod lab;
pub mod memory;
mod parts;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use self::lab::{Lab, Side};
use crate::formats::{
    Bitcode, Format, PlainCopy, Postcard, Rkyv, RmpNamed, Surp, SurpDedup, SurpFile, SurpSchema,
    SurpSchemaDedup, SurpSchemaFile, Wincode,
};
use crate::markdown::escape;
use crate::workloads::Operation::{self, *};

/// What each of Surp's formats is divided by, wherever both have the same case.
const YARDSTICKS: [(&str, &[&str]); 6] = [
    (SurpSchema::NAME, &[Bitcode::NAME, Wincode::NAME, Postcard::NAME, PlainCopy::NAME]),
    (Surp::NAME, &[RmpNamed::NAME, Postcard::NAME, PlainCopy::NAME]),
    (SurpSchemaDedup::NAME, &[SurpSchema::NAME]),
    (SurpDedup::NAME, &[Surp::NAME]),
    (SurpSchemaFile::NAME, &[SurpSchema::NAME]),
    (SurpFile::NAME, &[Surp::NAME]),
];

/// The datasets whose costs are also measured at ten times the records.
const GROWING: [&str; 4] = ["log", "minecraft_savedata", "mk48", "new_keys"];

/// A list of figures to measure.
#[derive(Default)]
pub struct Figures {
    lab: Lab,
    rows: Vec<(String, Measure)>,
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
        figures.lab.documents = json_files::suites(json_files)?;
        let all = figures.lab.sides();
        for ours in &all {
            let Some((_, peers)) = YARDSTICKS.iter().find(|(format, _)| *format == ours.format)
            else {
                continue;
            };
            let is_access = matches!(ours.operation, ReadOne | ReadRows | UpdateOne | UpdateRows);
            let peers = peers.iter().copied().chain(is_access.then_some(Rkyv::NAME));
            for peer in peers.map(|format| Side { format, ..ours.clone() }) {
                if all.contains(&peer) {
                    figures.compare(ours, peer);
                }
            }
            if matches!(ours.operation, DecodeEvolved | DecodeInto | ReadOne) {
                figures.compare(ours, Side { operation: Decode, ..ours.clone() });
            }
            if grows(ours, &[Encode, Decode, UpdateRows]) {
                let name = format!("{ours} time, scaling to ten times the records");
                let side = ours.clone();
                figures.add(name, move |lab| lab.time(&side.tenfold(), &side));
            }
        }
        figures.add_times_of_parts();
        Ok(figures)
    }

    /// Keeps the figures whose names contain every word of `filter`.
    pub fn matching(mut self, filter: &str) -> Self {
        self.rows.retain(|(name, _)| filter.split_whitespace().all(|word| name.contains(word)));
        self
    }

    /// Whether there is nothing to measure.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Measures each figure, and writes it as a row of a Markdown table as soon as it is known.
    pub fn print(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "| Figure | Measured | Detail |\n|---|--:|---|")?;
        for (name, measure) in &self.rows {
            let Reading { value, detail } = measure(&self.lab)?;
            let decimals = if value < 0.01 { 5 } else { 3 };
            writeln!(out, "| {} | {value:.decimals$} | {detail} |", escape(name))?;
        }
        Ok(writeln!(out)?)
    }

    fn add(&mut self, name: String, measure: impl Fn(&Lab) -> Result<Reading> + 'static) {
        self.rows.push((name, Box::new(measure)));
    }

    /// Adds the time of `ours` over that of `peer`, and for encoding the size too.
    fn compare(&mut self, ours: &Side, peer: Side) {
        let ours = ours.clone();
        if ours.operation == Encode {
            let name = format!("{}: {} size ÷ {}", ours.dataset, ours.format, peer.format);
            let (ours, peer) = (ours.clone(), peer.clone());
            self.add(name, move |lab| {
                let size = |side| lab.job(side).map(|job| job.message().len());
                Ok(Reading::bytes(size(&ours)?, size(&peer)?))
            });
        }
        let mut name = format!("{ours} time ÷ {}", peer.format);
        if ours.operation != peer.operation {
            name += &format!(" {}", peer.operation);
        }
        self.add(name, move |lab| lab.time(&ours, &peer));
    }
}

fn grows(side: &Side, operations: &[Operation]) -> bool {
    [Surp::NAME, SurpSchema::NAME].contains(&side.format)
        && GROWING.contains(&&*side.dataset)
        && operations.contains(&side.operation)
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
    fn rows_come_from_the_cases_and_are_filtered() {
        let figures = Figures::sizes_and_times(&[]).unwrap();
        let mut table = Vec::new();
        figures.matching("size vector_u8: schema plain-copy").print(&mut table).unwrap();
        let table = String::from_utf8(table).unwrap();
        assert_eq!(table.trim_end().lines().count(), 3, "{table}");
        assert!(table.contains("| vector_u8: surp-schema size ÷ plain-copy | 1.001 | 100"));
    }
}
