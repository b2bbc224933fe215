//! C strings, paths, the operating system's strings, and `fmt::Arguments`.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ffi::CStr;

#[cfg(feature = "std")]
use crate::Encode;
use crate::typed::convert::refused;
use crate::typed::describe::Layout;

/// Gives `$owned` and the pointers to `$unsized` what `$unsized` can write and `$owned` can read.
macro_rules! owners {
    ($unsized:ty, $owned:ty) => {
        encode_inner!([] $owned, $unsized, <$unsized>::column_layout(), |owned| owned);
        owners!(@from $owned: Box<$unsized>, Rc<$unsized>);
        #[cfg(target_has_atomic = "ptr")]
        owners!(@from $owned: alloc::sync::Arc<$unsized>);
    };
    (@from $owned:ty: $($pointer:ty),*) => {$(
        decode_inner!([] $pointer, $owned, Self::from);
    )*};
}

encode_inner!([] CStr, [u8], Layout::Checked("CString", <[u8]>::column_layout), |text| text.to_bytes());
decode_from!([] CString, Vec<u8>, |bytes, _| Self::new(bytes).map_err(refused));
owners!(CStr, CString);
owners!(@from CString: Cow<'_, CStr>);

encode_by!(converted [] core::fmt::Arguments<'_>, String, Layout::Text, |text, _| Ok(text.to_string()));

#[cfg(feature = "std")]
mod paths {
    use std::path::{Path, PathBuf};

    use super::*;

    encode_by! {
        mapped [] Path, &str, Layout::Text,
        |path, _| path.to_str().ok_or_else(|| refused(format_args!("the path {path:?} is not UTF-8")))
    }
    owners!(Path, PathBuf);
}

/// As in serde, an enum of `Unix` with bytes and `Windows` with 16-bit units, which loses nothing.
/// Each system also reads the other's, if that is Unicode.
#[cfg(all(feature = "std", any(unix, windows)))]
mod os_strings {
    use std::ffi::{OsStr, OsString};
    #[cfg(unix)]
    use std::os::unix::ffi::{OsStrExt, OsStringExt};
    #[cfg(windows)]
    use std::os::windows::ffi::{OsStrExt, OsStringExt};

    use super::*;
    use crate::typed::impls::result::{definition, only_field, variant};

    type Stored<Bytes> = Result<Bytes, Vec<u16>>;

    const LAYOUT: Layout = Layout::Named(
        &definition(
            "OsString",
            &[
                variant(0, "Unix", &only_field(<[u8]>::column_layout)),
                variant(1, "Windows", &only_field(<[u16]>::column_layout)),
            ],
        ),
        "OsString",
    );

    #[cfg(unix)]
    encode_as!([] OsStr, Stored<&[u8]>, LAYOUT, |text| Ok(text.as_bytes()));
    #[cfg(windows)]
    encode_as!([] OsStr, Stored<&[u8]>, LAYOUT, |text| Err(text.encode_wide().collect()));

    decode_from!([] OsString, Stored<Vec<u8>>, |stored, _| match stored {
        #[cfg(unix)]
        Ok(bytes) => Ok(Self::from_vec(bytes)),
        #[cfg(unix)]
        Err(units) => String::from_utf16(&units).map(Self::from).map_err(refused),
        #[cfg(windows)]
        Ok(bytes) => String::from_utf8(bytes).map(Self::from).map_err(refused),
        #[cfg(windows)]
        Err(units) => Ok(Self::from_wide(&units)),
    });
    owners!(OsStr, OsString);
    owners!(@from OsString: Cow<'_, OsStr>);
}
