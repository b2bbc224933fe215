//! Any serde type, as an embedded message.

use serde_core::{Deserialize, Serialize};

use crate::columns::Writer;
use crate::typed::describe::Layout;
use crate::typed::embedded::{Message, MessageRef};
use crate::typed::list::InBlocks;
use crate::typed::stage::{References, WriteColumn};
use crate::{Encode, Result};

/// Carries a serde type in schema mode, with the same bytes as a `#[surp(serde)]` field.
///
/// The attribute covers a whole field, while this goes at any depth, or around a whole message.
/// A path to such a field leads to this type, so wrap a value in it to set the field.
///
/// Each value is a self-describing message of its own. It repeats its field names in every row,
/// and schemas, views and columns cannot see inside it. An [`Adapter`](crate::Adapter) has none of
/// these costs.
///
/// ```
/// use surp::view::Serde;
///
/// #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
/// struct Theme {
///     dark: bool,
/// }
///
/// let themes = vec![(7u32, Serde(Theme { dark: true }))];
///
/// assert_eq!(surp::decode::<Vec<(u32, Serde<Theme>)>>(&surp::encode(&themes)?)?, themes);
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

impl<T: Serialize> Encode for Serde<T> {
    type ColumnStage<'a>
        = References<'a, Self>
    where
        Self: 'a;
    type ListWriter = InBlocks;

    fn column_layout() -> Layout {
        Layout::Embedded
    }

    fn encode_one(&self, writer: &mut Writer) -> Result<()> {
        writer.converted_one(&self.0, Message::new)
    }
}

impl<T: Serialize> WriteColumn for Serde<T> {
    fn write_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
        writer.converted(rows, |row, writer| Message::new(&row.0, writer))
    }
}

decode_from!([T: Deserialize<'de>] Serde<T>, MessageRef<'de>, |message, source| message.parse(source).map(Serde));
