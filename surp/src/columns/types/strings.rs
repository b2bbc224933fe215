//! `str`, `String` and their borrowed forms.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;

use crate::Result;
use crate::columns::describe::Layout;
use crate::columns::source::Source;
use crate::columns::text::{self, Texts};
use crate::columns::traits::{Decode, Encode};
use crate::columns::writer::{Writer, gather_leaf};
use crate::wire::raw;

macro_rules! encode_text {
    ($($type:ty),*) => {$(
        impl Encode for $type {
            fn column_layout() -> Layout {
                Layout::Text
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                text::write_one(self, &mut writer.out);
                Ok(())
            }

            fn encode_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
                Self::encode_field(rows, |row| row, writer)
            }

            #[inline]
            fn encode_field<'r, P: Copy>(rows: &[P], get: impl Fn(P) -> &'r Self, writer: &mut Writer) -> Result<()> {
                gather_leaf(rows, |&row| get(row).as_bytes(), |rows| text::write_column(rows, writer));
                Ok(())
            }
        }
    )*};
}

encode_text!(str, String);

macro_rules! decode_text {
    ($($(#[$attribute:meta])* $(<$borrow:lifetime>)? for $type:ty => $from:expr;)*) => {$(
        $(#[$attribute])*
        impl<'de $(: $borrow, $borrow)?> Decode<'de> for $type {
            const IS_LEAF: bool = true;

            type ColumnReader = Texts<'de>;

            #[inline]
            fn column_reader() -> Self::ColumnReader {
                Texts::default()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
                text::read_one(head, source).map($from)
            }

            #[inline(always)]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) -> Self {
                $from(reader.rows[row])
            }
        }
    )*};
}

decode_text! {
    <'a> for &'a str => core::convert::identity;
    <'a> for Cow<'a, str> => Cow::Borrowed;
    for String => raw::to_string;
    for Box<str> => Box::from;
    for Rc<str> => Rc::from;
    #[cfg(target_has_atomic = "ptr")]
    for alloc::sync::Arc<str> => alloc::sync::Arc::from;
}
