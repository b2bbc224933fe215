//! Bytes that the library hands to C.

use std::ffi::c_char;
use std::{mem, ptr};

use crate::{SurpStatus, boundary};

/// A message or a text that you own. You may change its bytes, but not its fields.
#[repr(C)]
#[derive(Debug)]
pub struct SurpBuffer {
    /// The bytes, and then a zero byte, so that a text is also a C string.
    pub data: *mut c_char,
    /// How many bytes there are, without that zero.
    pub len: usize,
}

impl Default for SurpBuffer {
    fn default() -> Self {
        Self { data: ptr::null_mut(), len: 0 }
    }
}

impl From<Vec<u8>> for SurpBuffer {
    fn from(mut bytes: Vec<u8>) -> Self {
        let len = bytes.len();
        bytes.reserve_exact(1);
        bytes.push(0);
        Self { data: Box::into_raw(bytes.into_boxed_slice()).cast(), len }
    }
}

impl Drop for SurpBuffer {
    fn drop(&mut self) {
        if !self.data.is_null() {
            let bytes = ptr::slice_from_raw_parts_mut(self.data.cast::<u8>(), self.len + 1);
            // SAFETY: this is the box that `from` took apart.
            drop(unsafe { Box::from_raw(bytes) });
        }
    }
}

/// Frees a buffer's bytes and empties it, so a second call does no harm. No other thread may be
/// using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_buffer_free(buffer: Option<&mut SurpBuffer>) -> SurpStatus {
    boundary::free(buffer.map(mem::take))
}
