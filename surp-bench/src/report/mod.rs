//! The full report: every case measured, then written as tables and charts and checked against a
//! baseline.

mod charts;
mod gate;
mod manual;
mod measure;
mod run;
mod system;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::gate::Verdict;
pub use self::run::Mode;
use self::run::Run;
use self::system::SystemInfo;
use crate::workloads;

/// The pages that hold the report's tables.
const PAGES: [&str; 2] = ["README.md", "docs/benchmarks.md"];

/// What to measure and where to put it.
#[derive(Debug, clap::Args)]
pub struct Request {
    /// How much data to measure
    #[arg(long)]
    pub mode: Mode,
    /// The directory to write the report to
    #[arg(long, value_name = "DIR")]
    pub output: PathBuf,
    /// Fail on a regression since the run that saved this file
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Also save this run as DIR/baseline.json, unless it fails the gate
    #[arg(long)]
    pub save_baseline: bool,
    /// Also rewrite the tables in README.md and docs/benchmarks.md, and docs/charts, under ROOT
    #[arg(long, value_name = "ROOT")]
    pub update_docs: Option<PathBuf>,
    /// A label for this run
    #[arg(long, value_name = "TAG", default_value = env!("CARGO_PKG_VERSION"), value_parser = parse_label)]
    pub version: String,
}

/// Measures everything and writes the report.
pub fn generate(request: &Request) -> Result<Verdict> {
    // Whatever can be refused at once is refused before minutes of measuring.
    let baseline =
        request.baseline.as_deref().map(|path| Run::load(path, request.mode)).transpose()?;
    for page in request.update_docs.iter().flat_map(|root| PAGES.map(|page| root.join(page))) {
        ensure!(page.is_file(), "there is no {}", page.display());
    }
    let charts = request.output.join("charts");
    fs::create_dir_all(&charts).with_context(|| format!("cannot create {}", charts.display()))?;

    let run = Run {
        version: request.version.clone(),
        mode: request.mode,
        datasets: measure::all(
            &workloads::all(request.mode.scale()),
            request.mode.passes(),
            request.mode.plan(),
        )?,
    };
    publish(&run, baseline.as_ref(), request)
}

fn publish(run: &Run, baseline: Option<&Run>, request: &Request) -> Result<Verdict> {
    let save = |name: &str, contents: &str| write(&request.output.join(name), contents);
    let raw = serde_json::to_string(run)?;
    save("raw.json", &raw)?;
    save("system_info.json", &serde_json::to_string_pretty(&SystemInfo::collect(run))?)?;
    save("summary.csv", &tables::summary(run)?)?;
    save("size_comparison.md", &tables::sizes(run)?)?;
    save("standings.md", &manual::page(run))?;
    for chart in charts::ALL {
        save(&format!("charts/{}.svg", chart.file_stem), &chart.draw(run)?)?;
    }
    if let Some(root) = &request.update_docs {
        PAGES.iter().try_for_each(|page| manual::rewrite(run, &root.join(page)))?;
        for chart in charts::ALL {
            write(&root.join(format!("docs/charts/{}.svg", chart.file_stem)), &chart.draw(run)?)?;
        }
    }

    let findings = baseline.map(|baseline| gate::compare(baseline, run));
    save("regression_report.md", &tables::regressions(run, baseline.zip(findings.as_ref()))?)?;
    let verdict = findings.transpose()?.map_or(Verdict::Pass, |findings| gate::verdict(&findings));
    if request.save_baseline && verdict != Verdict::Fail {
        save("baseline.json", &raw)?;
    }
    Ok(verdict)
}

fn write(path: &Path, contents: &str) -> Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Other characters are escaped where the label is used, but XML cannot hold these at all.
fn parse_label(text: &str) -> Result<String> {
    ensure!(!text.contains(char::is_control), "it must not contain control characters");
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::timing::Plan;
    use crate::workloads::Scale;

    fn quick_run(version: &str) -> Run {
        let plan = Plan { sample_time: Duration::ZERO, rounds: 3, total_time: Duration::ZERO };
        let mut suites = workloads::all(Scale::Smoke);
        suites.retain(|suite| suite.name == "log");
        Run {
            version: version.to_owned(),
            mode: Mode::Ci,
            datasets: measure::all(&suites, 2, plan).unwrap(),
        }
    }

    fn request(output: &Path) -> Request {
        fs::create_dir(output.join("charts")).unwrap();
        Request {
            mode: Mode::Ci,
            output: output.to_owned(),
            baseline: None,
            save_baseline: true,
            update_docs: None,
            version: String::new(),
        }
    }

    #[test]
    fn a_report_has_every_file_and_keeps_its_label_as_text() {
        let directory = tempfile::tempdir().unwrap();
        let run = quick_run("<b>v1</b>");
        assert_eq!(publish(&run, None, &request(directory.path())).unwrap(), Verdict::Pass);

        let read = |name: &str| fs::read_to_string(directory.path().join(name)).unwrap();
        assert!(read("summary.csv").starts_with(
            "format,dataset,operation,median_ns,p95_ns,cv_pct,throughput_mbps,serialized_size,runs\nsurp,log,encode,"
        ));
        assert!(read("system_info.json").contains(r#""version": "<b>v1</b>""#));
        for table in ["size_comparison.md", "regression_report.md"] {
            assert!(read(table).contains(r"\<b\>v1\</b\>"), "{table}");
        }
        for chart in ["serialized-size", "encode-throughput", "decode-throughput"] {
            assert!(
                read(&format!("charts/{chart}.svg")).contains("&lt;b&gt;v1&lt;/b&gt;"),
                "{chart}"
            );
        }
        assert_eq!(read("baseline.json"), read("raw.json"));
        assert_eq!(Run::load(&directory.path().join("baseline.json"), Mode::Ci).unwrap(), run);
    }

    #[test]
    fn standings_divide_by_the_best_peer() {
        let mut run = quick_run("v1");
        for measurement in
            run.datasets[0].groups.iter_mut().flat_map(|group| &mut group.measurements)
        {
            let (size, time) = match measurement.format.as_str() {
                "surp-schema" => (90, 5.0),
                "surp" => (150, 30.0),
                "surp+dedup" => (1, 1.0),
                "bitcode" => (100, 20.0),
                "wincode" => (200, 10.0),
                _ => (999, 99.0),
            };
            (measurement.size, measurement.samples_ns) = (size, vec![time]);
        }
        let page = manual::page(&run);
        assert!(page.contains("| log | 0.90 / 1.50 bitcode | 0.50 / 3.00 wincode |"), "{page}");
    }

    #[test]
    fn every_table_has_a_place_in_the_manual_and_rewriting_keeps_the_rest() {
        let (directory, run) = (tempfile::tempdir().unwrap(), quick_run("v1"));
        let path = directory.path().join("page.md");
        fs::write(&path, include_str!("../../../docs/benchmarks.md")).unwrap();
        manual::rewrite(&run, &path).unwrap();
        let page = fs::read_to_string(&path).unwrap();
        assert!(
            manual::page(&run)
                .lines()
                .filter(|line| line.starts_with('|'))
                .all(|line| page.contains(line))
        );
        assert!(page.contains("## Catching regressions") && !page.contains("| mk48 |"));

        manual::rewrite(&run, &path).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), page);
    }

    #[test]
    fn a_failing_run_is_reported_and_does_not_become_the_baseline() {
        let directory = tempfile::tempdir().unwrap();
        let baseline = quick_run("old");
        let mut run = baseline.clone();
        run.datasets[0].groups[0].measurements[0].size += 1;

        assert_eq!(
            publish(&run, Some(&baseline), &request(directory.path())).unwrap(),
            Verdict::Fail
        );
        let report = fs::read_to_string(directory.path().join("regression_report.md")).unwrap();
        assert!(report.contains("| fail | log | encode | surp | size"), "{report}");
        assert!(!directory.path().join("baseline.json").exists());
    }
}
