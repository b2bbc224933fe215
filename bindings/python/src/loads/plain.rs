//! Reads a value as Python's built-in types.
//!
//! The cycle collector learns of each container before those within it. It then finds them all alive
//! in one pass, where the other order has it set each aside and fetch it back.

use std::rc::Rc;

use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use surp::scan::{List, Map, Scanner, Token};
use surp::{ErrorKind, Options};

use super::collector::Pacer;
use super::{Keys, Loaded};
use crate::error::Fault;
use crate::limits::{Allowance, Collisions, MAX_DEPTH};
use crate::{package, raw};

/// A message that is being read, and the objects that its values share.
pub(super) struct Loader<'de, 'py> {
    pub(super) py: Python<'py>,
    pub(super) scanner: Scanner<'de>,
    keys: Keys,
    shapes: Vec<Shape<'py>>,
    /// The strings that the message stores once, by address.
    shared: HashMap<*const u8, Bound<'py, PyAny>>,
    pub(super) pacer: Pacer<'py>,
    pub(super) allowance: Allowance,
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
        allowance: Allowance,
    ) -> Result<Self, Fault> {
        Ok(Self {
            py,
            scanner: Scanner::new(message, options)?,
            keys: Keys::recent(),
            shapes: Vec::new(),
            shared: HashMap::default(),
            pacer: Pacer::new(py),
            allowance,
            is_in_key: false,
        })
    }

    /// The value that starts with `token`.
    #[inline(never)]
    pub(super) fn untyped(&mut self, token: Token<'de>) -> Loaded<'py> {
        let began_hold = self.pacer.hold();
        let object = self.object(token);
        if began_hold {
            self.pacer.release();
        }
        object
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
            Token::Null if self.scanner.somes() > 0 => self.some_none()?,
            Token::Null => py.None().into_bound(py),
            Token::Bool(value) => value.into_bound_py_any(py)?,
            // CPython has a shorter way for signed ones.
            Token::U64(value) if value >> 63 == 0 => raw::new_int(py, value.cast_signed())?,
            Token::U64(value) => raw::new_unsigned(py, value)?,
            Token::I64(value) => raw::new_int(py, value)?,
            Token::U128(value) => value.into_bound_py_any(py)?,
            Token::I128(value) => value.into_bound_py_any(py)?,
            Token::F32(value) => raw::new_float(py, value.into())?,
            Token::F64(value) => raw::new_float(py, value)?,
            Token::Str(text) => raw::new_str(py, text)?,
            Token::Shared(text) => self.shared(text)?,
            Token::Bytes(bytes) => raw::new_bytes(py, bytes)?,
            _ => return Err(Fault::new(ErrorKind::UnsupportedVersion, "a value of a new kind")),
        })
    }

    #[cold]
    fn some_none(&mut self) -> Loaded<'py> {
        let somes = self.scanner.somes();
        if somes > MAX_DEPTH {
            return Err(Fault::new(ErrorKind::DepthLimit, "too many options are nested"));
        }
        self.pacer.give_up();
        self.allowance.spend_on_list(somes)?;
        let (some, none) = (package::some(self.py)?, self.py.None().into_bound(self.py));
        Ok((0..somes).try_fold(none, |inner, _| some.call1((inner,)))?)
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
        self.pacer.count()?;
        self.allowance.spend_on_list(list.remaining())?;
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
        self.pacer.count()?;
        let dict = match self.template(&map)? {
            Some(template) => {
                self.allowance.spend_on_dict(template.keys.len())?;
                let dict = template.dict.copy()?;
                for key in &template.keys {
                    let value = self.value_for(&dict);
                    raw::set_item(&dict, key, &value.map_err(|fault| fault.in_entry(key))?)?;
                }
                dict
            }
            None => self.rare_dict(&map)?,
        };
        if let Some(first) = self.scanner.pair(&mut map)? {
            self.pairs(&dict, first, map)?;
        }
        if self.is_in_key {
            // Its hash is Python code.
            self.pacer.give_up();
            return Ok(package::frozen_dict(self.py)?.call1((dict,))?);
        }
        Ok(dict.into_any())
    }

    #[inline(never)]
    fn rare_dict(&mut self, map: &Map) -> Result<Bound<'py, PyDict>, Fault> {
        self.allowance.spend_on_dict(self.scanner.keys(map).len())?;
        let dict = raw::new_dict(self.py)?;
        for index in 0..self.scanner.keys(map).len() {
            let key = self.keys.get(self.py, self.scanner.keys(map)[index])?;
            self.entry(&dict, &key)?;
        }
        Ok(dict)
    }

    #[inline(never)]
    fn pairs(
        &mut self,
        dict: &Bound<'py, PyDict>,
        first: Token<'de>,
        mut map: Map,
    ) -> Result<(), Fault> {
        let (mut next, mut collisions) = (Some(first), Collisions::default());
        while let Some(token) = next {
            self.allowance.spend_on_entry()?;
            if let Token::Str(text) = token {
                let key = self.keys.get(self.py, text)?;
                self.entry(dict, &key)?;
            } else {
                let (known, key) = (dict.len(), self.hashable(|this| this.untyped(token))?);
                self.entry(dict, &key)?;
                if dict.len() > known {
                    collisions.count(&key)?;
                }
            }
            next = self.scanner.pair(&mut map)?;
        }
        Ok(())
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
        let dict = raw::new_dict(self.py)?;
        keys.iter().try_for_each(|key| dict.set_item(key, self.py.None()))?;
        let template = Rc::new(Template { keys, dict });
        self.shapes[shape] = Shape::Common(Rc::clone(&template));
        Ok(Some(template))
    }
}
