//! Views and edits: the ways to reach part of a schema-mode message.

#![cfg(all(feature = "view", feature = "file"))]

mod columns;
mod damage;
mod edit_evolution;
mod edits;
mod name_checks;
mod random_edits;
mod support;
mod uneven_lists;
mod versions;
mod view_evolution;
mod views;
