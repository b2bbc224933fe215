//! Writes sequences and tuples.

use core::fmt::Display;
use core::marker::PhantomData;

use serde_core::ser::{self, Serialize};

use super::encoder::Encoder;
use super::forward::forward_to_encoder;
use super::run::{self, Kind, SHORT};
use super::scalar;
use crate::self_describing::heads::LISTS;
use crate::wire::rarely;
use crate::{Error, Result};

/// A sequence being written.
pub struct List<'a> {
    pub(super) encoder: &'a mut Encoder,
    head_at: usize,
    declared: usize,
    is_short: bool,
    count: usize,
    /// The type of the last item, if it is a primitive that no run holds yet.
    lone: Option<Kind>,
    lone_bits: u64,
    /// The type of the run that is open.
    run: Option<Kind>,
    /// Where that lone item or that run starts.
    run_at: usize,
}

impl<'a> List<'a> {
    #[inline(always)]
    pub(super) fn begin(encoder: &'a mut Encoder, len: Option<usize>) -> Result<Self> {
        encoder.enter()?;
        let head_at = encoder.out.len();
        let declared = len.unwrap_or(0);
        scalar::numbered(&mut encoder.out, LISTS, declared);
        let is_short = len.is_some_and(|len| len < SHORT);
        let (lone, lone_bits, run, run_at) = (None, 0, None, 0);
        Ok(Self { encoder, head_at, declared, is_short, count: 0, lone, lone_bits, run, run_at })
    }

    #[inline(always)]
    pub(super) fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.item_of::<(), T>(value)
    }

    /// Writes a whole collection. Its items' code gets this loop as its only caller, and so is
    /// inlined, which keeps the state of a run in registers.
    #[inline]
    pub(super) fn collect<C: IntoIterator<Item: Serialize>>(
        encoder: &'a mut Encoder,
        items: C,
    ) -> Result<()> {
        let items = items.into_iter();
        let (least, most) = items.size_hint();
        let mut list = Self::begin(encoder, most.filter(|&most| most == least))?;
        for item in items {
            // Not `C`: a closure in it names the serializer, so a recursive type would nest forever.
            list.item_of::<C::Item, _>(&item)?;
        }
        list.finish();
        Ok(())
    }

    #[inline(always)]
    fn item_of<C, T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if let Err(error) = value.serialize(Item::<C>(self, PhantomData)) {
            return Err(self.encoder.fail(error.in_item(self.count)));
        }
        self.count += 1;
        Ok(())
    }

    #[inline(always)]
    fn primitive(&mut self, kind: Kind, bits: u64) {
        if self.run == Some(kind) {
            return kind.write_bare(&mut self.encoder.out, bits);
        }
        rarely();
        if self.lone == Some(kind) && (kind.packs_when_short() || !self.is_short) {
            kind.open(&mut self.encoder.out, self.run_at, self.lone_bits);
            kind.write_bare(&mut self.encoder.out, bits);
            (self.lone, self.run) = (None, Some(kind));
        } else {
            self.interrupt_run();
            (self.lone, self.lone_bits, self.run_at) = (Some(kind), bits, self.encoder.out.len());
            kind.write_headed(&mut self.encoder.out, bits);
        }
    }

    #[inline]
    fn interrupt_run(&mut self) {
        self.lone = None;
        if let Some(kind) = self.run.take() {
            run::close(&mut self.encoder.out, &mut self.encoder.spare, kind, self.run_at, false);
        }
    }

    #[inline(always)]
    pub(super) fn finish(self) -> &'a mut Encoder {
        let out = &mut self.encoder.out;
        let head_len = LISTS.len(self.declared);
        // serde reads `&[u8]` as borrowed bytes, so a list of only `u8` stays in one piece.
        let is_whole_list = self.run_at == self.head_at + head_len;
        match (self.run, self.lone) {
            (None, Some(Kind::U8)) if is_whole_list => {
                Kind::U8.open(out, self.run_at, self.lone_bits)
            }
            (Some(Kind::U8), _) if is_whole_list => {}
            (Some(Kind::F32 | Kind::F64) | None, _) => {}
            (Some(kind), _) => run::close(out, &mut self.encoder.spare, kind, self.run_at, true),
        }
        if self.count != self.declared {
            self.encoder.renumber(self.head_at, head_len, LISTS, self.count);
        }
        self.encoder.nesting.leave();
        self.encoder
    }
}

macro_rules! impl_sequence {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for List<'_> {
            type Ok = ();
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.item(value)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<()> {
                self.finish();
                Ok(())
            }
        }
    )*};
}

impl_sequence!(
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field
);

/// Writes one item of a collection of `C`, into a run if it can.
struct Item<'a, 'list, C>(&'a mut List<'list>, PhantomData<C>);

impl<'a, C> Item<'a, '_, C> {
    #[inline]
    fn encoder(self) -> Result<&'a mut Encoder> {
        self.0.interrupt_run();
        Ok(self.0.encoder)
    }
}

macro_rules! primitives {
    ($($method:ident($value:ident: $type:ty) => $kind:ident, $bits:expr;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $value: $type) -> Result<()> {
            self.0.primitive(Kind::$kind, $bits as u64);
            Ok(())
        }
    )*};
}

impl<'a, C> ser::Serializer for Item<'a, '_, C> {
    forward_to_encoder! { 'a;
        serialize_char(value: char)
        serialize_str(value: &str)
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str)
    }

    primitives! {
        serialize_bool(value: bool) => Bool, value;
        serialize_f32(value: f32) => F32, value.to_bits();
        serialize_f64(value: f64) => F64, value.to_bits();
        serialize_u8(value: u8) => U8, value;
        serialize_u16(value: u16) => U16, value;
        serialize_u32(value: u32) => U32, value;
        serialize_i8(value: i8) => I8, value;
        serialize_i16(value: i16) => I16, value;
        serialize_i32(value: i32) => I32, value;
        serialize_i64(value: i64) => I64, value;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_u64(self, value: u64) -> Result<()> {
        // Dynamic trees pick `u64` or `i64` by each number's sign, which must not end the run.
        if self.0.run == Some(Kind::U64) {
            Kind::U64.write_bare(&mut self.0.encoder.out, value);
            return Ok(());
        }
        rarely();
        if self.0.run.or(self.0.lone) == Some(Kind::I64) && i64::try_from(value).is_ok() {
            self.0.primitive(Kind::I64, value);
        } else {
            self.0.primitive(Kind::U64, value);
        }
        Ok(())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<()> {
        self.0.encoder.nesting.enter_wrapper()?;
        let result = value.serialize(Item::<C>(self.0, PhantomData));
        self.0.encoder.nesting.leave_wrapper();
        result
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<()> {
        self.encoder()?.collect_str(value)
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.0.encoder.is_readable()
    }
}
