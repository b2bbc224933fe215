//! Self-describing mode, through its public names.

mod access;
mod attributes;
mod borrowing;
mod data_model;
mod dedup;
mod erasure;
mod errors;
mod framing;
mod limits;
mod lookalikes;
mod misuse;
mod positions;
mod properties;
mod runs;
mod shapes;
mod support;
mod third_party;
mod value;
mod vectors;
mod wire;
