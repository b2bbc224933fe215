//! Runs the built `surp` command.

mod files;
mod json;
#[cfg(unix)]
mod links;
mod live;
mod schemas;
mod support;
mod usage;
