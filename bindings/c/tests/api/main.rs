//! Calls the library as C does.

#![allow(unsafe_code, reason = "the functions take raw pointers")]

mod files;
mod messages;
mod support;
