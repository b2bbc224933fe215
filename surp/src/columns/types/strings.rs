//! `str`, `String` and their borrowed forms.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;

use crate::Result;
use crate::columns::describe::Layout;
use crate::columns::source::Source;
use crate::columns::text::{self, TextStage, Texts};
use crate::columns::traits::{Decode, Encode};
use crate::columns::writer::Writer;
use crate::wire::raw;

macro_rules! encode_text {
    ($($type:ty),*) => {$(
        impl Encode for $type {
            type Stage<'a> = TextStage<'a>;

            fn column_layout() -> Layout {
                Layout::Text
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                text::write_one(self, &mut writer.out);
                Ok(())
            }

        }
    )*};
}

encode_text!(str, String);

macro_rules! decode_text {
    ($($(#[$attribute:meta])* $(<$borrow:lifetime>)? for $type:ty => $from:expr $(, $overwrite:expr)?;)*) => {$(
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

            $(
                #[inline]
                fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
                    text::read_one(head, source).map(|text| $overwrite(self, text))
                }

                #[inline(always)]
                fn read_row_into(&mut self, reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) {
                    $overwrite(self, reader.rows[row]);
                }
            )?
        }
    )*};
}

decode_text! {
    <'a> for &'a str => core::convert::identity;
    <'a> for Cow<'a, str> => Cow::Borrowed;
    for String => raw::to_string, raw::overwrite;
    for Box<str> => Box::from, overwrite_boxed;
    for Rc<str> => Rc::from;
    #[cfg(target_has_atomic = "ptr")]
    for alloc::sync::Arc<str> => alloc::sync::Arc::from;
}

fn overwrite_boxed(boxed: &mut Box<str>, text: &str) {
    if boxed.len() != text.len() {
        return *boxed = text.into();
    }
    let mut string = core::mem::take(boxed).into_string();
    raw::overwrite(&mut string, text);
    *boxed = string.into();
}
