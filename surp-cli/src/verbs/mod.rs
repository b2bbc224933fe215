//! The command's verbs, a file each.

mod decode;
mod encode;
mod from_json;
mod get;
mod inspect;
mod salvage;
mod schema;
mod tail;
mod to_csv;
mod to_json;
mod validate;

use anyhow::Result;

use crate::limits::Limits;

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Convert JSON or JSON Lines to Surp, a record for each document
    FromJson(from_json::Args),
    /// Print each record as a line of JSON
    ToJson(to_json::Args),
    /// Print each record as a row of CSV
    ToCsv(to_csv::Args),
    /// Print each record in the text notation, which holds any value and can be edited
    #[command(visible_alias = "pretty")]
    Decode(decode::Args),
    /// Convert the text notation to Surp, a record for each document
    Encode(encode::Args),
    /// Print the last records as JSON, and with -f or -F those that are added
    Tail(tail::Args),
    /// Show the mode, blocks, records and schema, and which fields take the bytes
    Inspect(inspect::Args),
    /// Check every checksum and decode every record
    Validate(validate::Args),
    /// Copy the intact blocks of a damaged file to a new one, and list what was lost
    Salvage(salvage::Args),
    /// Print the value at a path in each record, as JSON
    Get(get::Args),
    /// Show or compare the schemas of schema-mode data
    #[command(subcommand)]
    Schema(schema::Args),
}

impl Verb {
    pub fn run(self, limits: Limits) -> Result<()> {
        match self {
            Self::FromJson(args) => args.run(limits),
            Self::ToJson(args) => args.run(limits),
            Self::ToCsv(args) => args.run(limits),
            Self::Decode(args) => args.run(limits),
            Self::Encode(args) => args.run(limits),
            Self::Tail(args) => args.run(limits),
            Self::Inspect(args) => args.run(limits),
            Self::Validate(args) => args.run(limits),
            Self::Salvage(args) => args.run(limits),
            Self::Get(args) => args.run(limits),
            Self::Schema(args) => args.run(limits),
        }
    }
}
