//! JSON documents that the user supplies, taken through `serde_json::Value`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;

use crate::workloads::{Suite, json_document};

pub fn suites(paths: &[PathBuf]) -> Result<Vec<Suite>> {
    let suite = |(number, path): (usize, &PathBuf)| {
        let document = read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        // Numbered, since two files may share a name.
        Ok(json_document(&format!("json {number} ({file_name})"), document))
    };
    (1..).zip(paths).map(suite).collect()
}

fn read(path: &Path) -> Result<serde_json::Value> {
    let mut file: Box<dyn Read> = Box::new(File::open(path)?);
    if path.extension().is_some_and(|extension| extension == "gz") {
        file = Box::new(MultiGzDecoder::new(file));
    }
    Ok(serde_json::from_str(&io::read_to_string(file)?)?)
}
