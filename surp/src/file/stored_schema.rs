//! A file's own schema, which protects its records from a type whose ids have moved.

use std::string::String;
use std::sync::{Mutex, PoisonError};
use std::vec::Vec;

use crate::typed::describe::Describe;
use crate::{Error, Result, Schema};

#[derive(Default)]
pub(super) struct StoredSchema {
    pub(super) id: u64,
    pub(super) text: String,
    /// The types that passed, so that each is checked once and not for each block.
    passed: Mutex<Vec<Describe>>,
}

impl StoredSchema {
    #[inline]
    pub(super) fn set(&mut self, id: u64, text: &str) -> Result<()> {
        if self.id != id {
            let mut copy = String::new();
            copy.try_reserve_exact(text.len()).map_err(Error::out_of_memory)?;
            *self = Self { id, text: copy + text, passed: Mutex::default() };
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_reader(&self, reader: Describe) -> Result<()> {
        let mut passed = self.passed.lock().unwrap_or_else(PoisonError::into_inner);
        // Functions that share an address do the same, and one with two is only checked twice.
        if !passed.iter().any(|&known| core::ptr::fn_addr_eq(known, reader)) {
            check_ids(&self.text, &Schema::described_by(reader))?;
            passed.push(reader);
        }
        Ok(())
    }
}

/// Records need no schema, so one that this release cannot parse does not keep them shut.
#[inline]
fn check_ids(stored_text: &str, used: &Schema) -> Result<()> {
    stored_text.parse().map_or(Ok(()), |stored: Schema| stored.check_ids(used))
}
