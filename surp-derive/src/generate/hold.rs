//! Generates `Encode::hold`, which copies each field to the end of its own column.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::field::Stored;
use super::unknown::keeper;
use super::{Context, Form};
use crate::model::{Field, Record, Variant};

/// Gives nothing for the rarer forms of type, which the trait's default holds as bytes.
pub(super) fn generate(context: &Context<'_>) -> TokenStream {
    let Context { private, own, container, .. } = context;
    let keeps_unknown = |variants: &[Variant]| {
        keeper(variants).is_some() || variants.iter().any(|it| it.record.unknown().is_some())
    };
    let column = quote!(__column);
    let body = match context.form() {
        _ if container.is_unaligned => return quote!(),
        Form::Record(record) if record.unknown().is_none() => {
            fields(context, record, |_, Field { member, .. }| quote!(&self.#member))
        }
        Form::Enum(variants) if !keeps_unknown(variants) => each_variant(context, variants),
        Form::Transparent(_, Field { member, ty, attributes, .. }) => {
            value(context, &context.written(ty, attributes), quote!(&self.#member), &column)
        }
        Form::Converted => {
            value(context, &context.written(own, &container.attributes), quote!(self), &column)
        }
        _ => return quote!(),
    };
    quote! {
        #[inline]
        fn hold(&self, __column: &mut #private::Held, __holder: &mut #private::Holder) -> #private::Result<()> { #body }
    }
}

fn value(
    context: &Context<'_>,
    stored: &Stored,
    value: TokenStream,
    column: &TokenStream,
) -> TokenStream {
    let (private, ty) = (&context.private, &stored.ty);
    match &stored.convert {
        Some(convert) => quote!(__holder.converted(#column, #value, #convert)),
        None => quote!(<#ty as #private::Encode>::hold(#value, #column, __holder)),
    }
}

/// `reach` gives a reference to each field.
fn fields(
    context: &Context<'_>,
    record: &Record,
    reach: impl Fn(usize, &Field) -> TokenStream,
) -> TokenStream {
    let private = &context.private;
    let (ids, checks) =
        (record.stored.iter().map(|it| it.id), Literal::byte_string(&record.name_checks()));
    let columns =
        Vec::from_iter((0..record.stored.len()).map(|index| format_ident!("__column{index}")));
    let fields = record.stored.iter().zip(&columns).enumerate().map(|(index, (field, column))| {
        let (name, stored) = (field.name(), context.written(&field.ty, &field.attributes));
        let hold = value(context, &stored, reach(index, field), &quote!(#column));
        quote! {
            if let #private::Err(__error) = #hold {
                break '__record #private::Err(#private::in_field(__error, #name));
            }
        }
    });
    quote!('__record: {
        let [#(#columns),*] = match __holder.begin_record(__column, &#private::Shape { ids: &[#(#ids),*], checks: #checks }) {
            #private::Ok(__columns) => __columns,
            #private::Err(__error) => break '__record #private::Err(__error),
        };
        #(#fields)*
        __holder.end_record()
    })
}

fn each_variant(context: &Context<'_>, variants: &[Variant]) -> TokenStream {
    let private = &context.private;
    if variants.is_empty() {
        return quote!(match *self {});
    }
    let binding = |index: usize| format_ident!("__field{index}");
    let (idents, positions) = (variants.iter().map(|it| &it.ident), 0..variants.len() as u32);
    let payloads =
        variants.iter().filter(|it| !it.is_unit()).map(|Variant { ident, record, .. }| {
            let (members, bindings) =
                (record.stored.iter().map(|it| &it.member), (0..).map(binding));
            let payload = fields(context, record, |index, _| {
                let binding = binding(index);
                quote!(#binding)
            });
            quote!(Self::#ident { #(#members: ref #bindings,)* .. } => #payload,)
        });
    let units = variants.iter().any(Variant::is_unit).then(|| quote!(_ => #private::Ok(()),));
    quote! {
        let __position = match *self { #(Self::#idents { .. } => #positions,)* };
        let __column = __holder.variant(__column, __CASES, __position);
        let __result: #private::Result<()> = match *self { #(#payloads)* #units };
        __result.map_err(|__error| __CASES.in_variant(__position as #private::usize, __error))
    }
}
