//! Views, edits and schemas: the ways into a schema-mode message other than decoding it whole.

#![cfg(all(feature = "std", feature = "derive"))]

mod arrays;
mod columns;
mod damage;
mod edit_evolution;
mod edits;
mod name_checks;
mod random_edits;
mod schema_compare;
mod schema_decode;
mod schema_encode;
mod schema_file;
mod schema_model;
mod schema_rename;
mod schema_text;
mod support;
mod uneven_lists;
mod versions;
mod view_evolution;
mod views;
