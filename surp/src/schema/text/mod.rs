//! The text form of a schema. `docs/schemas.md` gives its grammar.

mod parse;
mod print;
mod tokens;
