//! Safe wrappers, which check what every function promises.

use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use std::path::Path;

use surp_c::*;

pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;
pub type ErrorOut<'a> = Out<'a, Option<Box<SurpError>>>;

#[derive(Debug, PartialEq)]
pub struct Failure {
    pub kind: SurpStatus,
    pub message: String,
    pub path: String,
    pub offset: i64,
}

pub fn status(function: impl FnOnce(ErrorOut<'_>) -> SurpStatus) -> Result<SurpStatus, Failure> {
    let mut error = MaybeUninit::uninit();
    let status = function(Some(&mut error));
    // SAFETY: every function writes its error, whose strings end with a zero byte.
    unsafe {
        let Some(error) = error.assume_init() else {
            assert!(matches!(status, SurpStatus::SurpOk | SurpStatus::SurpEnd));
            return Ok(status);
        };
        let owned = |text| CStr::from_ptr(text).to_str().unwrap().to_owned();
        let (message, path) = (owned(error.message), owned(error.path));
        let failure = Failure { kind: error.kind, message, path, offset: error.offset };
        assert_eq!((failure.kind, surp_error_free(Some(error))), (status, SurpStatus::SurpOk));
        Err(failure)
    }
}

pub fn handle<T>(
    function: impl FnOnce(Out<'_, Option<Box<T>>>, ErrorOut<'_>) -> SurpStatus,
) -> Result<Box<T>, Failure> {
    let mut handle = MaybeUninit::uninit();
    let outcome = status(|error| function(Some(&mut handle), error));
    // SAFETY: every function writes its result.
    let handle = unsafe { handle.assume_init() };
    assert_eq!(handle.is_some(), outcome.is_ok());
    outcome.map(|_| handle.unwrap())
}

pub fn bytes(
    function: impl FnOnce(Out<'_, SurpBuffer>, ErrorOut<'_>) -> SurpStatus,
) -> Result<Vec<u8>, Failure> {
    let mut buffer = MaybeUninit::uninit();
    let outcome = status(|error| function(Some(&mut buffer), error));
    // SAFETY: every function writes its result, which holds one byte more than its length.
    unsafe {
        let mut buffer = buffer.assume_init();
        assert_eq!(buffer.data.is_null(), outcome.is_err());
        let bytes = outcome.map(|_| {
            let mut bytes = std::slice::from_raw_parts(buffer.data.cast(), buffer.len + 1).to_vec();
            assert_eq!(bytes.pop(), Some(0));
            bytes
        });
        assert_eq!(surp_buffer_free(Some(&mut buffer)), SurpStatus::SurpOk);
        assert!(buffer.data.is_null());
        bytes
    }
}

pub fn text(
    function: impl FnOnce(Out<'_, SurpBuffer>, ErrorOut<'_>) -> SurpStatus,
) -> Result<String, Failure> {
    bytes(function).map(|bytes| String::from_utf8(bytes).unwrap())
}

pub fn schema(text: &str) -> Result<Box<SurpSchema>, Failure> {
    // SAFETY: a string is valid for its length.
    handle(|out, error| unsafe { surp_schema_parse(text.as_ptr().cast(), text.len(), out, error) })
}

pub fn c_path(path: &Path) -> CString {
    CString::new(path.as_os_str().as_encoded_bytes()).unwrap()
}

#[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
pub struct Player {
    pub name: String,
    pub level: u8,
    pub pet: Option<Pet>,
}

#[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
pub enum Pet {
    Cat,
    Dog { age: u16 },
}

pub const ADA: &str = r#"{"name":"ada","level":3,"pet":{"Dog":{"age":2}}}"#;

pub fn ada() -> Player {
    Player { name: "ada".into(), level: 3, pet: Some(Pet::Dog { age: 2 }) }
}

pub fn player_schema() -> Box<SurpSchema> {
    schema(&surp::Schema::of::<Player>().to_string()).unwrap()
}
