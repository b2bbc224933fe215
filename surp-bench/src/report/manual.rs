//! The tables that the README and `docs/benchmarks.md` show.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::run::{Dataset, Measurement, Run};
use crate::formats::*;
use crate::stats;
use crate::workloads::Operation::{self, *};

/// What is compared in a case.
#[derive(Clone, Copy)]
enum Cost {
    Size,
    SizeAfterZstd,
    Time(Operation),
}

use Cost::{Size, SizeAfterZstd, Time};

const COSTS: [Cost; 3] = [Size, Time(Encode), Time(Decode)];
const HEADLINE: [&str; 4] = ["log", "minecraft_savedata", "mk48", "mesh"];
const SCHEMA: &str = SurpSchema::NAME;

/// Each table, with the name of its place in the manual.
fn tables(run: &Run) -> [(&'static str, String); 11] {
    let is_short = |name: &str| {
        name.ends_with(|last: char| last.is_ascii_digit())
            && HEADLINE.iter().any(|long| name.starts_with(&format!("{long}_")))
    };
    let is_lone = |name: &str| name.starts_with("lone_");
    let is_vector = |name: &str| name.starts_with("vector_");
    let is_headline = |name: &str| HEADLINE.contains(&name);
    let both = |ours, peer| COSTS.map(|cost| (ours, peer, cost));
    let refill = |ours| (ours, Bitcode::NAME, Time(DecodeInto));
    [
        ("overview", overview(run)),
        ("standings", standings(run, |name| !is_short(name) && !is_vector(name) && !is_lone(name))),
        ("operations", operations(run, |name| !is_short(name) && !is_lone(name))),
        (
            "lone records",
            ratios(
                run,
                is_lone,
                &[both(SCHEMA, Postcard::NAME), both(SurpSchemaIds::NAME, Postcard::NAME)].concat(),
            ),
        ),
        ("one record", one_record(run)),
        (
            "short lists",
            ratios(
                run,
                is_short,
                &[both(SCHEMA, Bitcode::NAME), both(Surp::NAME, RmpNamed::NAME)].concat(),
            ),
        ),
        (
            "vectors",
            ratios(
                run,
                is_vector,
                &[both(SCHEMA, PlainCopy::NAME), both(Surp::NAME, PlainCopy::NAME)].concat(),
            ),
        ),
        ("reuse", ratios(run, |_| true, &[SCHEMA, Postcard::NAME, Prost::NAME].map(refill))),
        (
            "serde",
            ratios(
                run,
                is_headline,
                &[both(Surp::NAME, RmpNamed::NAME), both(Surp::NAME, Postcard::NAME)].concat(),
            ),
        ),
        (
            "dedup",
            ratios(
                run,
                is_headline,
                &[both(SurpSchemaDedup::NAME, SCHEMA), both(SurpDedup::NAME, Surp::NAME)].concat(),
            ),
        ),
        (
            "files",
            ratios(
                run,
                |_| true,
                &[both(SurpSchemaFile::NAME, SCHEMA), both(SurpFile::NAME, Surp::NAME)].concat(),
            ),
        ),
    ]
}

/// `standings.md`: all the tables on one page.
pub fn page(run: &Run) -> String {
    let sections = tables(run).map(|(name, table)| format!("\n## {name}\n\n{table}"));
    format!("# Standings\n\n`docs/benchmarks.md` says how to read these.\n{}", sections.concat())
}

/// Puts each table between its `<!-- name -->` and the next `<!-- end -->` in the page at `path`.
pub fn rewrite(run: &Run, path: &Path) -> Result<()> {
    let mut page =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    for (name, table) in tables(run) {
        let marker = format!("<!-- {name} -->");
        let Some(start) = page.find(&marker).map(|at| at + marker.len()) else { continue };
        let len =
            page[start..].find("<!-- end -->").with_context(|| format!("{marker} has no end"))?;
        page.replace_range(start..start + len, &format!("\n\n{table}\n"));
    }
    super::write(path, &page)
}

impl Cost {
    fn operation(self) -> Operation {
        match self {
            Size | SizeAfterZstd => Encode,
            Time(operation) => operation,
        }
    }

    fn of(self, measurement: &Measurement) -> f64 {
        match self {
            Size => measurement.size as f64,
            SizeAfterZstd => measurement.compressed.map_or(f64::NAN, |it| it.zstd as f64),
            Time(_) => stats::median(&measurement.samples_ns),
        }
    }

    fn ratio(self, dataset: &Dataset, ours: &str, peer: &str) -> Option<f64> {
        let find = |format| dataset.measurements(self.operation()).find(|it| it.format == format);
        Some(self.of(find(ours)?) / self.of(find(peer)?))
    }
}

fn shown(ratio: Option<f64>) -> String {
    match ratio {
        Some(ratio @ ..0.1) => format!("{ratio:.3}"),
        Some(ratio) => format!("{ratio:.2}"),
        None => "–".to_owned(),
    }
}

fn row(name: &str, cells: impl IntoIterator<Item = String>) -> String {
    cells.into_iter().fold(format!("| {name} |"), |row, cell| format!("{row} {cell} |")) + "\n"
}

fn overview(run: &Run) -> String {
    let mean = |cost: Cost, format| {
        let ratio =
            |name| cost.ratio(run.datasets.iter().find(|it| it.name == name)?, format, SCHEMA);
        let ratios: Option<Vec<_>> = HEADLINE.into_iter().map(ratio).collect();
        shown(ratios.map(|ratios| stats::geometric_mean(&ratios)))
    };
    let line = |(label, evolves, format): (&str, &str, &'static str)| {
        let costs = [Size, SizeAfterZstd, Time(Encode), Time(Decode)];
        row(label, [evolves.to_owned()].into_iter().chain(costs.map(|cost| mean(cost, format))))
    };
    let formats = [
        ("**Surp, schema mode**", "by id", SCHEMA),
        ("bitcode", "no", Bitcode::NAME),
        ("wincode", "no", Wincode::NAME),
        ("rkyv, validated", "no", Rkyv::NAME),
        ("bincode", "no", Bincode::NAME),
        ("postcard", "no", Postcard::NAME),
        ("prost (Protobuf)", "by id", Prost::NAME),
        ("**Surp, self-describing**", "by name", Surp::NAME),
        ("rmp-serde with names", "by name", RmpNamed::NAME),
        ("ciborium (CBOR)", "by name", Ciborium::NAME),
        ("serde_json", "by name", SerdeJson::NAME),
    ];
    "Each format ÷ Surp's schema mode, so lower is better. Each figure is a geometric mean over four\n\
     datasets: a web log, saved games, a game's network updates and a mesh of floats.\n\n\
     | Format | Types can change | Size | After zstd | Encode time | Decode time |\n\
     |---|---|--:|--:|--:|--:|\n"
        .to_owned()
        + &formats.map(line).concat()
}

/// Self-describing mode as it is mostly called: on one record, into a new vector.
fn one_record(run: &Run) -> String {
    let records = [
        ("A log's row", "lone_log"),
        ("A position", "lone_position"),
        ("A saved game", "lone_player"),
    ];
    let line = |(label, name)| {
        let dataset = run.datasets.iter().find(|it| it.name == name);
        let ratio =
            |cost: Cost| shown(dataset.and_then(|it| cost.ratio(it, Surp::NAME, RmpNamed::NAME)));
        row(label, [Size, Time(EncodeFresh), Time(Decode)].map(ratio))
    };
    "| One record, Surp ÷ rmp-serde with names | Size | `to_vec` | `from_slice` |\n|---|--:|--:|--:|\n"
        .to_owned()
        + &records.map(line).concat()
}

/// A column for each `(ours, peer, cost)`, and a row for each wanted dataset that has them all.
fn ratios(run: &Run, is_wanted: impl Fn(&str) -> bool, columns: &[(&str, &str, Cost)]) -> String {
    let mut last = None;
    let titles = columns.iter().map(|&(ours, peer, cost)| {
        let what =
            if let Time(operation) = cost { operation.to_string() } else { "size".to_owned() };
        let is_new = last.replace((ours, peer)) != Some((ours, peer));
        if is_new { format!("{ours} ÷ {peer}: {what}") } else { what }
    });
    let mut table = row("Dataset", titles) + "|---|" + &"--:|".repeat(columns.len()) + "\n";
    for dataset in run.datasets.iter().filter(|dataset| is_wanted(&dataset.name)) {
        let cells = columns.iter().map(|&(ours, peer, cost)| cost.ratio(dataset, ours, peer));
        if cells.clone().all(|cell| cell.is_some()) {
            table += &row(&dataset.name, cells.map(shown));
        }
    }
    table
}

fn standings(run: &Run, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut table =
        String::from("| Dataset | Size | Encode time | Decode time |\n|---|---|---|---|\n");
    for dataset in run.datasets.iter().filter(|dataset| is_wanted(&dataset.name)) {
        if let [Some(size), Some(encode), Some(decode)] =
            COSTS.map(|cost| against_best(dataset, cost))
        {
            table += &row(&dataset.name, [size, encode, decode]);
        }
    }
    table
}

fn operations(run: &Run, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut table = String::from("| Dataset | Operation | Time |\n|---|---|---|\n");
    for dataset in run.datasets.iter().filter(|dataset| is_wanted(&dataset.name)) {
        for operation in dataset.groups.iter().map(|group| group.operation) {
            if !matches!(operation, Encode | Decode | DecodeInto | RoundTrip)
                && let Some(cell) = against_best(dataset, Time(operation))
            {
                table += &row(&dataset.name, [operation.to_string(), cell]);
            }
        }
    }
    table
}

/// Each mode over the best peer, and that peer. `None` where no peer does the operation.
fn against_best(dataset: &Dataset, cost: Cost) -> Option<String> {
    let all = dataset.measurements(cost.operation());
    let peers = all.filter(|it| !is_surp(&it.format) && it.format != PlainCopy::NAME);
    let best = &peers.min_by(|a, b| cost.of(a).total_cmp(&cost.of(b)))?.format;
    let [schema, named] = [SCHEMA, Surp::NAME].map(|ours| shown(cost.ratio(dataset, ours, best)));
    Some(format!("{schema} / {named} {best}"))
}
