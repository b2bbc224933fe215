//! Makes the string keys of dicts.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard};

use foldhash::fast::FixedState;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::raw;

const SLOTS: usize = 2048;
/// A longer key is more likely data than a name.
const MAX_LEN: usize = 64;

type Slots = [Option<Py<PyString>>; SLOTS];

static RECENT: Mutex<Slots> = Mutex::new([const { None }; SLOTS]);

/// The keys of recent messages, whose strings are already made and hashed. A new key replaces the
/// one in its slot. A call from another thread, or from within this one, makes do without.
pub(crate) struct Keys(Option<MutexGuard<'static, Slots>>);

impl Keys {
    #[inline]
    pub(crate) fn recent() -> Self {
        Self(RECENT.try_lock().ok())
    }

    #[inline]
    pub(crate) fn get<'py>(&mut self, py: Python<'py>, key: &str) -> PyResult<Bound<'py, PyAny>> {
        let Some(slots) = self.0.as_mut().filter(|_| key.len() <= MAX_LEN) else {
            return raw::new_str(py, key);
        };
        let slot = &mut slots[FixedState::default().hash_one(key) as usize % SLOTS];
        if let Some(known) = slot.as_ref().map(|known| known.bind(py))
            && raw::text(known)? == key
        {
            return Ok(known.clone().into_any());
        }
        let new = raw::new_str(py, key)?;
        if let Some(old) = slot.replace(new.clone().cast_into()?.unbind()) {
            old.drop_ref(py);
        }
        Ok(new)
    }
}
