//! The grammar of columns, with no Rust types: how each kind is found, passed over and written.
//!
//! [`Stored::parse`] is the one place that tells the kinds apart. Typed readers test for the heads
//! that they expect, and use the same parsers.

mod blocks;
mod entries;
mod expect;
mod fields;
mod fixed;
mod gather;
pub(crate) mod heads;
mod ints;
mod items;
mod key_order;
mod lists;
mod names;
mod packed;
mod payloads;
mod presence;
mod primitives;
mod run;
mod skip;
mod source;
mod stored;
mod tags;
mod text;
mod units;
mod values;
mod variants;
mod writer;

pub(crate) use self::blocks::{in_list, in_run, share};
pub use self::entries::Entries;
pub use self::fields::in_field;
pub(crate) use self::fixed::{Bools, Floats, widen};
pub(crate) use self::gather::gather_leaf;
pub(crate) use self::ints::{
    Counts, Ints, Lengths, Wide, write_lengths, write_padded_bools, write_unsigned,
};
pub(crate) use self::items::{Blocks, Items, ListHead};
pub(crate) use self::key_order::SortKeys;
pub(crate) use self::lists::{begin_blocks, uneven_fields, write_blocks, write_row_list};
pub(crate) use self::names::{CHECK_WINDOW, Named, longer_checks, other_names};
pub use self::names::{Names, Tag};
pub(crate) use self::packed::{
    PackedNumber, PackedRows, other_packed_layout, stretches, write_packed_head,
};
pub(crate) use self::payloads::among_equal;
pub(crate) use self::presence::{Presence, among, write_presence};
pub(crate) use self::primitives::{ReadPrimitive, read_few, read_run};
pub(crate) use self::run::{Primitive, write_run_if_all};
pub(crate) use self::skip::skip_column;
pub(crate) use self::source::Block;
pub use self::source::{ColumnHead, Source};
pub(crate) use self::stored::Stored;
pub(crate) use self::tags::{Groups, Tags, payload_head};
pub(crate) use self::text::{
    Spans, Text, prefer_dictionary, read_text, write_joined_texts, write_spans, write_text,
    write_text_head, write_texts,
};
pub(crate) use self::units::{UnitChecks, write_units};
pub(crate) use self::values::{Iterated, Values};
pub(crate) use self::variants::{write_groups, write_tags};
pub use self::writer::Writer;
pub(crate) use self::writer::keep_shorter;
