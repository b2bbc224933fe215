//! Runs the built `surp` command.

mod files;
mod json;
mod schemas;
mod support;
mod usage;
