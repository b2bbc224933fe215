//! Puts definitions in one order, so that a schema has one text however it was made.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::model::{Body, Definition, Field, Members, Schema, Type, is_built_in};

impl Schema {
    /// Keeps the definitions that `root` reaches, in order of first mention, and numbers those
    /// that share a name. All that it reaches must be `Some`.
    #[inline]
    pub(crate) fn canonical(mut root: Type, mut unordered: Vec<Option<Definition>>) -> Self {
        let mut order =
            Order { new_indexes: alloc::vec![None; unordered.len()], mentioned: Vec::new() };
        order.visit(&mut root);

        let (mut definitions, mut last_ordinals) = (Vec::new(), BTreeMap::new());
        while let Some(&index) = order.mentioned.get(definitions.len()) {
            let mut definition = unordered[index].take().expect("every mention is defined");
            order.visit_body(&mut definition.body);
            definition.compute_checks();
            let ordinal = last_ordinals
                .entry(definition.name.clone())
                .or_insert_with(|| usize::from(is_built_in(&definition.name)));
            *ordinal += 1;
            definitions.push(Definition { ordinal: *ordinal, ..definition });
        }
        Self { root, definitions }
    }
}

struct Order {
    new_indexes: Vec<Option<usize>>,
    /// The old indexes, in their new order.
    mentioned: Vec<usize>,
}

impl Order {
    #[inline]
    fn visit(&mut self, ty: &mut Type) {
        match ty {
            Type::Leaf(_) => {}
            Type::Option(inner) | Type::List(_, inner) => self.visit(inner),
            Type::Tuple(fields) => self.visit_fields(fields),
            Type::Named(index) => {
                *index = *self.new_indexes[*index].get_or_insert_with(|| {
                    self.mentioned.push(*index);
                    self.mentioned.len() - 1
                });
            }
        }
    }

    #[inline]
    fn visit_body(&mut self, body: &mut Body) {
        match body {
            Body::Struct(fields) | Body::Packed(fields) => self.visit_fields(fields),
            Body::Enum(variants) => {
                for variant in &mut variants.items {
                    self.visit_fields(&mut variant.content.fields);
                }
            }
            Body::Transparent(inner) | Body::Checked(inner) => self.visit(inner),
        }
    }

    #[inline]
    fn visit_fields(&mut self, fields: &mut Members<Field>) {
        fields.items.iter_mut().for_each(|field| self.visit(&mut field.content.ty));
    }
}
