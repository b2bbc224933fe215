//! Which fields are wanted.

use alloc::string::String;
use alloc::vec::Vec;

use crate::schema::{Kind, Type};
use crate::{Error, ErrorKind, Result};

/// The ids that are wanted, each with what is wanted of it. With none, all is.
#[derive(Clone, Debug, Default)]
pub(super) struct Choice(Option<Vec<(u32, Choice)>>);

impl Choice {
    pub(super) const ALL: &Self = &Self(None);

    /// `ty` gives the names in `paths`. Without it they are ids.
    #[inline]
    pub(super) fn of(paths: &[String], ty: Option<Type<'_>>) -> Result<Self> {
        let mut all = Self(Some(Vec::new()));
        for path in paths {
            let no_such_field =
                || Error::new(ErrorKind::InvalidPath, format_args!("there is no field {path:?}"));
            let (mut ids, mut ty) = (Vec::new(), ty);
            for name in path.split('.') {
                let id;
                (id, ty) = find(name, ty).ok_or_else(no_such_field)?;
                ids.push(id);
            }
            all.add(&ids);
        }
        Ok(all)
    }

    #[inline]
    fn add(&mut self, ids: &[u32]) {
        let (Some(fields), [id, rest @ ..]) = (&mut self.0, ids) else { return self.0 = None };
        let index = fields.binary_search_by_key(id, |field| field.0).unwrap_or_else(|index| {
            fields.insert(index, (*id, Self(Some(Vec::new()))));
            index
        });
        fields[index].1.add(rest);
    }

    /// What is wanted of the field `id`, if anything.
    #[inline]
    pub(super) fn field(&self, id: u32) -> Option<&Self> {
        let Some(fields) = &self.0 else { return Some(self) };
        fields.binary_search_by_key(&id, |field| field.0).ok().map(|index| &fields[index].1)
    }
}

/// The id and the type of the field `name`, through any options and lists around its record.
#[inline]
fn find<'s>(name: &str, ty: Option<Type<'s>>) -> Option<(u32, Option<Type<'s>>)> {
    let Some(ty) = ty else { return Some((name.parse().ok()?, None)) };
    let inside = |kind: &Kind<'s>| match *kind {
        Kind::Option(inner) => inner.kind().ok(),
        _ => kind.item()?.kind().ok(),
    };
    // A type can be a list of itself.
    let (Kind::Struct(fields) | Kind::Tuple(fields)) =
        core::iter::successors(ty.kind().ok(), inside).take(256).last()?
    else {
        return None;
    };
    fields.iter().find(|field| field.name() == name).map(|field| (field.id(), Some(field.ty())))
}
