//! `surp schema show` and `surp schema diff`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::limits::Limits;
use crate::output::print;
use crate::schema_file::load_schema;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Print a schema in its text form
    Show {
        /// A schema-mode Surp file, whose last schema is shown, or a schema text
        file: PathBuf,
    },
    /// List the changes from one schema to another, and exit with 1 if any is breaking
    Diff {
        /// A schema text or a schema-mode Surp file
        old: PathBuf,
        /// A schema text or a schema-mode Surp file
        new: PathBuf,
    },
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        match self {
            Self::Show { file } => print(load_schema(&file, limits)?),
            Self::Diff { old, new } => {
                let comparison = load_schema(&old, limits)?.compare(&load_schema(&new, limits)?);
                // A closed pipe must not turn a breaking change into success.
                let printed = print(&comparison);
                ensure!(!comparison.is_breaking(), "the change is breaking");
                printed
            }
        }
    }
}
