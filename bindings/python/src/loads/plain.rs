//! Reads a value as Python's built-in types.
//!
//! The cycle collector learns of each container before those within it. It then finds them all alive
//! in one pass, where the other order has it set each aside and fetch it back.

use std::rc::Rc;

use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use surp::scan::{List, Map, Scanner, Token};
use surp::{ErrorKind, Options};

use super::collector::Pacer;
use super::{Keys, Loaded};
use crate::error::Fault;
use crate::package;
use crate::raw::{self, GcPause};

/// A message that is being read, and the objects that its values share.
pub(super) struct Loader<'de, 'py> {
    pub(super) py: Python<'py>,
    pub(super) scanner: Scanner<'de>,
    keys: Keys,
    shapes: Vec<Shape<'py>>,
    /// The strings that the message stores once, by address.
    shared: HashMap<*const u8, Bound<'py, PyAny>>,
    pacer: Pacer,
    is_in_key: bool,
}

#[derive(Clone)]
enum Shape<'py> {
    /// A template pays off only for a shape that recurs.
    Seen(u8),
    Common(Rc<Template<'py>>),
}

const USES_BEFORE_TEMPLATE: u8 = 2;

/// A longer list grows as its items arrive, so little memory is spent on the word of a count.
const MAX_CAPACITY: u16 = 4096;

/// A dict with the keys of a shape. A copy of it is a `memcpy`, and never has to grow.
struct Template<'py> {
    keys: Vec<Bound<'py, PyAny>>,
    dict: Bound<'py, PyDict>,
}

impl<'de, 'py> Loader<'de, 'py> {
    #[inline]
    pub(super) fn new(
        py: Python<'py>,
        message: &'de [u8],
        options: &Options,
    ) -> Result<Self, Fault> {
        Ok(Self {
            py,
            scanner: Scanner::new(message, options)?,
            keys: Keys::recent(),
            shapes: Vec::new(),
            shared: HashMap::default(),
            pacer: Pacer::new(py),
            is_in_key: false,
        })
    }

    /// The value that starts with `token`.
    #[inline(never)]
    pub(super) fn untyped(&mut self, token: Token<'de>) -> Loaded<'py> {
        let _pause = GcPause::new(self.py);
        self.object(token)
    }

    /// Rust's maps and sets take keys of any type. Within `read`, lists become tuples and dicts
    /// become frozen.
    pub(super) fn hashable(&mut self, read: impl FnOnce(&mut Self) -> Loaded<'py>) -> Loaded<'py> {
        let outer = std::mem::replace(&mut self.is_in_key, true);
        let key = read(self);
        self.is_in_key = outer;
        key
    }

    /// Inlined, its match merges with the one that made the token.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn object(&mut self, token: Token<'de>) -> Loaded<'py> {
        match token {
            Token::List(list) => self.list(list),
            Token::Map(map) => self.dict(map),
            scalar => self.scalar(scalar),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn scalar(&mut self, token: Token<'de>) -> Loaded<'py> {
        let py = self.py;
        Ok(match token {
            Token::Null => py.None().into_bound(py),
            Token::Bool(value) => value.into_bound_py_any(py)?,
            // CPython has a shorter way for signed ones.
            Token::U64(value) if value >> 63 == 0 => value.cast_signed().into_bound_py_any(py)?,
            Token::U64(value) => value.into_bound_py_any(py)?,
            Token::I64(value) => value.into_bound_py_any(py)?,
            Token::U128(value) => value.into_bound_py_any(py)?,
            Token::I128(value) => value.into_bound_py_any(py)?,
            Token::F32(value) => value.into_bound_py_any(py)?,
            Token::F64(value) => value.into_bound_py_any(py)?,
            Token::Str(text) => raw::new_str(py, text)?,
            Token::Shared(text) => self.shared(text)?,
            Token::Bytes(bytes) => PyBytes::new(py, bytes).into_any(),
            _ => return Err(Fault::new(ErrorKind::UnsupportedVersion, "a value of a new kind")),
        })
    }

    #[inline(never)]
    fn shared(&mut self, text: &str) -> Loaded<'py> {
        if let Some(known) = self.shared.get(&text.as_ptr()) {
            return Ok(known.clone());
        }
        let new = raw::new_str(self.py, text)?;
        self.shared.insert(text.as_ptr(), new.clone());
        Ok(new)
    }

    #[inline(never)]
    fn list(&mut self, mut list: List) -> Loaded<'py> {
        self.pacer.count(self.py)?;
        let items = raw::new_list(self.py, list.remaining().min(MAX_CAPACITY.into()) as u16)?;
        loop {
            let item = match self.scanner.item(&mut list) {
                Ok(Some(token)) => self.object(token),
                Ok(None) => break,
                Err(error) => Err(error.into()),
            };
            match item {
                Ok(item) => raw::push(&items, item)?,
                Err(fault) => return Err(fault.in_item(items.len())),
            }
        }
        Ok(if self.is_in_key { items.to_tuple().into_any() } else { items.into_any() })
    }

    #[inline(never)]
    fn dict(&mut self, mut map: Map) -> Loaded<'py> {
        self.pacer.count(self.py)?;
        let dict = match self.template(&map)? {
            Some(template) => {
                let dict = template.dict.copy()?;
                for key in &template.keys {
                    let value = self.value_for(&dict);
                    raw::set_item(&dict, key, &value.map_err(|fault| fault.in_entry(key))?)?;
                }
                dict
            }
            None => self.rare_dict(&map)?,
        };
        while let Some(token) = self.scanner.pair(&mut map)? {
            self.pair(&dict, token)?;
        }
        if self.is_in_key {
            return Ok(package::frozen_dict(self.py)?.call1((dict,))?);
        }
        Ok(dict.into_any())
    }

    #[inline(never)]
    fn rare_dict(&mut self, map: &Map) -> Result<Bound<'py, PyDict>, Fault> {
        let dict = PyDict::new(self.py);
        for index in 0..self.scanner.keys(map).len() {
            let key = self.keys.get(self.py, self.scanner.keys(map)[index])?;
            self.entry(&dict, &key)?;
        }
        Ok(dict)
    }

    #[inline(never)]
    fn pair(&mut self, dict: &Bound<'py, PyDict>, key: Token<'de>) -> Result<(), Fault> {
        let key = match key {
            Token::Str(text) => self.keys.get(self.py, text)?,
            other => self.hashable(|this| this.untyped(other))?,
        };
        self.entry(dict, &key)
    }

    #[inline(never)]
    fn entry(&mut self, dict: &Bound<'py, PyDict>, key: &Bound<'py, PyAny>) -> Result<(), Fault> {
        let value = self.value_for(dict);
        Ok(raw::set_item(dict, key, &value.map_err(|fault| fault.in_entry(key))?)?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_for(&mut self, dict: &Bound<'py, PyDict>) -> Loaded<'py> {
        match self.scanner.value()? {
            Token::List(list) => {
                raw::track(dict);
                self.list(list)
            }
            Token::Map(map) => {
                raw::track(dict);
                self.dict(map)
            }
            scalar => self.scalar(scalar),
        }
    }

    #[inline(always)]
    fn template(&mut self, map: &Map) -> Result<Option<Rc<Template<'py>>>, Fault> {
        let Some(shape) = map.shape() else { return Ok(None) };
        match self.shapes.get(shape) {
            Some(Shape::Common(template)) => Ok(Some(Rc::clone(template))),
            _ => self.count_use(shape, map),
        }
    }

    #[inline(never)]
    fn count_use(&mut self, shape: usize, map: &Map) -> Result<Option<Rc<Template<'py>>>, Fault> {
        if self.shapes.len() <= shape {
            self.shapes.resize(shape + 1, Shape::Seen(0));
        }
        if let Shape::Seen(uses @ ..USES_BEFORE_TEMPLATE) = &mut self.shapes[shape] {
            *uses += 1;
            return Ok(None);
        }
        let names = self.scanner.keys(map).iter();
        let keys: Vec<_> =
            names.map(|name| self.keys.get(self.py, name)).collect::<PyResult<_>>()?;
        let dict = PyDict::new(self.py);
        keys.iter().try_for_each(|key| dict.set_item(key, self.py.None()))?;
        let template = Rc::new(Template { keys, dict });
        self.shapes[shape] = Shape::Common(Rc::clone(&template));
        Ok(Some(template))
    }
}
