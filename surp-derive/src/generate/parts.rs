//! The parts of an impl that differ between the forms of a type.

use proc_macro2::TokenStream;

use super::field::Reading;

pub(super) struct EncodeParts {
    /// The body of `encode_one`.
    pub(super) one: TokenStream,
    pub(super) columns: Columns,
    /// The `ListWriter`, unless lists are written in blocks.
    pub(super) lists: Option<TokenStream>,
    pub(super) other_items: TokenStream,
}

/// How a type writes many rows.
pub(super) struct Columns {
    /// The `ColumnStage`.
    pub(super) stage: TokenStream,
    pub(super) helpers: TokenStream,
}

pub(super) struct DecodeParts {
    pub(super) reading: Reading,
    /// The `ListReader`, unless items are built one by one.
    pub(super) lists: Option<TokenStream>,
    pub(super) other_items: TokenStream,
    pub(super) helpers: TokenStream,
}
