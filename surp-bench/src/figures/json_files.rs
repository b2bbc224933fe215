//! Goals for JSON documents that the user supplies, taken through `serde_json::Value`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;

use super::Figures;
use crate::formats::{Format, RmpNamed, Surp};
use crate::workloads::Operation::{Decode, Encode};
use crate::workloads::json_document;

/// Goals for size, for two well-known documents from nativejson-benchmark.
const SIZE_GOALS: [(&str, f64); 2] = [("citm_catalog.json", 0.36), ("canada.json", 0.97)];

pub fn add(figures: &mut Figures, paths: &[PathBuf]) -> Result<()> {
    for (number, path) in (1..).zip(paths) {
        let document = read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let size_goal = SIZE_GOALS
            .into_iter()
            .find_map(|(known, goal)| file_name.starts_with(known).then_some(goal));

        // Numbered, since two files may share a name.
        let name = format!("json {number} ({file_name})");
        figures.lab.add_document(json_document(&name, document));
        figures.size(&name, Surp::NAME, RmpNamed::NAME, 0, size_goal);
        figures.versus(&name, Encode, Surp::NAME, RmpNamed::NAME, 1.1);
        figures.versus(&name, Decode, Surp::NAME, RmpNamed::NAME, 0.95);
    }
    Ok(())
}

fn read(path: &Path) -> Result<serde_json::Value> {
    let mut file: Box<dyn Read> = Box::new(File::open(path)?);
    if path.extension().is_some_and(|extension| extension == "gz") {
        file = Box::new(MultiGzDecoder::new(file));
    }
    Ok(serde_json::from_str(&io::read_to_string(file)?)?)
}
