//! Runs the built `surp` command.

mod files;
mod json;
mod support;
mod usage;
