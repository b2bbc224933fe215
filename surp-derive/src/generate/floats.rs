//! Generates the proof that a struct is nothing but floats, which lets its lists be transposed.
//!
//! This is the only `unsafe` that the derives write. It states what they can see: that the struct
//! has just these fields. Whether those are floats is worked out by the compiler.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

use super::Context;
use crate::model::{Codec, Field, Record};

/// A field of one of these types rules the proof out, so no build has to check it.
const NOT_FLOATS: &[&str] = &[
    "bool", "char", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
    "isize", "str", "String", "Vec", "Option", "Box", "Rc", "Arc", "Cow", "BTreeMap", "HashMap",
];

fn may_be_floats(ty: &Type) -> bool {
    match ty {
        Type::Path(ty) => ty
            .path
            .segments
            .last()
            .is_some_and(|last| !NOT_FLOATS.iter().any(|name| last.ident == name)),
        Type::Tuple(tuple) => tuple.elems.iter().all(may_be_floats),
        Type::Group(group) => may_be_floats(&group.elem),
        Type::Paren(inner) => may_be_floats(&inner.elem),
        Type::Macro(_) => true,
        _ => false,
    }
}

impl Context<'_> {
    /// The item `FLOATS` for a struct that is `record`, if it may have one. `path` leads to a field's.
    pub(super) fn floats(
        &self,
        record: &Record,
        path: impl Fn(&Field) -> TokenStream,
    ) -> Option<TokenStream> {
        let Self { private, own, container, .. } = self;
        let is_plain = |field: &Field| {
            matches!(field.attributes.codec(), Codec::Direct)
                && may_be_floats(&field.ty)
                && self.read_field(field).convert.is_none()
        };
        let last = record.stored.iter().map(|field| field.position).max()?;
        if container.is_unaligned
            || !record.skipped.is_empty()
            || !record.stored.iter().all(is_plain)
        {
            return None;
        }
        let fields = record.stored.iter().map(|field @ Field { member, .. }| {
            // The last field may be unsized, and then has no offset.
            let offset = if field.position == last {
                quote!(None)
            } else {
                quote!(Some(::core::mem::offset_of!(#own, #member)))
            };
            let path = path(field);
            quote!((#private::#offset, #path::FLOATS.layout()))
        });
        Some(quote! {
            const FLOATS: #private::OnlyFloats<#own> = {
                let __fields = [#(#fields),*];
                unsafe { #private::OnlyFloats::record(&__fields) }
            };
        })
    }
}
