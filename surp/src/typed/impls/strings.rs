//! `str`, `String`, and the other types that are any text.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
#[cfg(feature = "std")]
use std::path::{Path, PathBuf};

use super::text_stage::TextStage;
use crate::Result;
use crate::columns::heads::Kind;
use crate::columns::{ColumnHead, Source, Text, Writer, read_text, write_text};
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::describe::Layout;
use crate::typed::encode::Encode;
use crate::typed::held::{Held, Holder};
use crate::typed::list::{InBlocks, Leaves};
use crate::wire::raw::{self, OpenColumn};

macro_rules! encode_text {
    ($($(#[$attribute:meta])* $(<const $size:ident>)? for $type:ty;)*) => {$(
        $(#[$attribute])*
        impl$(<const $size: usize>)? Encode for $type {
            type ColumnStage<'a> = TextStage<'a>;
            type ListWriter = InBlocks;

            #[inline]
            fn column_layout() -> Layout {
                Layout::Text
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                write_text(self, &mut writer.out);
                Ok(())
            }

            #[inline]
            fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
                holder.text(column, self);
                Ok(())
            }
        }
    )*};
}

encode_text! {
    for str;
    for String;
    #[cfg(feature = "arrayvec")]
    <const N> for arrayvec::ArrayString<N>;
    #[cfg(feature = "compact_str")]
    for compact_str::CompactString;
    #[cfg(feature = "smol_str")]
    for smol_str::SmolStr;
}

/// `$from` makes each type from a `&str`, and `$overwrite` reuses one. `$from_message` is a faster
/// way for rows, which also takes the message that the text is in.
macro_rules! decode_text {
    (@row $from:expr, ; $text:expr, $source:ident) => {{
        _ = $source;
        $from($text)
    }};
    (@row $from:expr, $from_message:expr; $text:expr, $source:ident) => {
        $from_message($source.input.data, $text)
    };
    ($($(#[$attribute:meta])* $(<$borrow:lifetime>)? for $type:ty => $from:expr $(, $overwrite:expr)? $(=> $from_message:expr)?;)*) => {$(
        $(#[$attribute])*
        impl<'de $(: $borrow, $borrow)?> Decode<'de> for $type {
            type ColumnReader = Texts<'de>;
            type ListReader = Leaves;

            #[inline]
            fn column_reader() -> Self::ColumnReader {
                Texts::default()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
                read_text(head, source).map($from)
            }

            #[inline(always)]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
                decode_text!(@row $from, $($from_message)?; reader.rows.at(row), source)
            }

            $(
                #[inline]
                fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
                    read_text(head, source).map(|text| $overwrite(self, text, source))
                }

                #[inline(always)]
                fn read_row_into(&mut self, reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) {
                    $overwrite(self, reader.rows.at(row), source);
                }
            )?
        }
    )*};
}

decode_text! {
    <'a> for &'a str => core::convert::identity;
    <'a> for Cow<'a, str> => Cow::Borrowed;
    for String => raw::to_string, overwrite_string => raw::string_from;
    for Box<str> => Box::from, overwrite_boxed;
    for Rc<str> => Rc::from;
    #[cfg(target_has_atomic = "ptr")]
    for alloc::sync::Arc<str> => alloc::sync::Arc::from;
    #[cfg(feature = "std")]
    <'a> for &'a Path => Path::new;
    #[cfg(feature = "std")]
    <'a> for Cow<'a, Path> => |text| Cow::Borrowed(Path::new(text));
    #[cfg(feature = "std")]
    for PathBuf => |text| raw::to_string(text).into(), overwrite_path;
    #[cfg(feature = "compact_str")]
    for compact_str::CompactString => Self::new, overwrite_compact;
    #[cfg(feature = "smol_str")]
    for smol_str::SmolStr => Self::new;
}

#[inline(always)]
fn overwrite_string(string: &mut String, text: &str, source: &mut Source<'_>) {
    #[cold]
    #[inline]
    fn replace(string: &mut String, text: &str) {
        *string = text.into();
    }
    if source.has_too_much_spare(string.capacity(), text.len()) {
        return replace(string, text);
    }
    raw::overwrite(string, text);
}

#[cfg(feature = "std")]
#[inline]
fn overwrite_path(path: &mut PathBuf, text: &str, source: &mut Source<'_>) {
    if source.has_too_much_spare(path.capacity(), text.len()) {
        return *path = text.into();
    }
    path.clear();
    path.as_mut_os_string().push(text);
}

#[cfg(feature = "compact_str")]
#[inline]
fn overwrite_compact(string: &mut compact_str::CompactString, text: &str, source: &mut Source<'_>) {
    if !string.is_heap_allocated() || source.has_too_much_spare(string.capacity(), text.len()) {
        return *string = text.into();
    }
    string.clear();
    string.push_str(text);
}

#[inline]
fn overwrite_boxed(boxed: &mut Box<str>, text: &str, _: &mut Source<'_>) {
    if boxed.len() != text.len() {
        return *boxed = text.into();
    }
    let mut string = core::mem::take(boxed).into_string();
    raw::overwrite(&mut string, text);
    *boxed = string.into();
}

/// Reads a column of text.
#[derive(Default)]
pub struct Texts<'de> {
    pub(super) rows: OpenColumn<'de, &'de str>,
}

impl<'de> ReadColumn<'de> for Texts<'de> {
    #[inline]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.rows.len());
    }

    #[inline]
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        let column = source.expect(column, &[Kind::Text], "a string")?;
        Text::parse(&mut source.input, column.head(), column.total())?.split(
            column,
            source,
            &mut self.rows,
        )
    }
}
