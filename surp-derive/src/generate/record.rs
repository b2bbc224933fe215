//! The code that writes a record: its head, and then each gap and field.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Context;
use super::field::Stored;
use crate::model::{Field, Record};

/// Writes `record`, with `write` giving the code for each field.
pub(super) fn write_record(
    context: &Context<'_>,
    record: &Record,
    write: impl Fn(usize, &Field, &Stored) -> TokenStream,
) -> TokenStream {
    let private = &context.private;
    let entries: usize = record.with_gaps().map(|(gap, _)| 1 + usize::from(gap > 0)).sum();
    let begin = match &record.name_checks()[..] {
        [] => quote!(begin_record(#entries)),
        checks => {
            let checks = Literal::byte_string(checks);
            quote!(begin_checked_record(#checks))
        }
    };
    let fields = record.with_gaps().enumerate().map(|(index, (gap, field))| {
        let gap = (gap > 0).then(|| quote!(__writer.gap(#gap);));
        let (name, write) =
            (field.name(), write(index, field, &context.written(&field.ty, &field.attributes)));
        quote! {
            #gap
            if let #private::Err(__error) = #write {
                break '__record #private::Err(#private::in_field(__error, #name));
            }
        }
    });
    quote!('__record: {
        if let #private::Err(__error) = __writer.#begin {
            break '__record #private::Err(__error);
        }
        #(#fields)*
        __writer.end_record()
    })
}

/// Like [`write_record`], in a closure, so that a debug build's frame holds only one variant.
pub(super) fn write_payload(
    context: &Context<'_>,
    record: &Record,
    write: impl Fn(usize, &Field, &Stored) -> TokenStream,
) -> TokenStream {
    let (private, record) = (&context.private, write_record(context, record, write));
    quote!((|| -> #private::Result<()> { #record })())
}
