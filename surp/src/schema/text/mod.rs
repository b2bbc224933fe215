//! The text form of a schema. `docs/schemas.md` gives its grammar.

mod names;
mod parse;
mod print;
mod tokens;
