//! Runs the built `surp` command.

mod csv;
mod fields;
mod files;
mod json;
#[cfg(unix)]
mod links;
mod live;
mod schemas;
mod several;
mod spelled;
mod support;
mod tail;
mod text;
mod usage;
