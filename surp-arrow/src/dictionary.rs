//! Records hold a dictionary's values. Its order, and the values that no row has, are stored once.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;
use arrow_array::{Array, ArrayRef, DictionaryArray, UInt64Array, make_array};
use arrow_data::ArrayData;
use arrow_ord::ord::{DynComparator, make_comparator};
use arrow_schema::{DataType, Field, SortOptions};
use arrow_select::take::take;
use surp::ErrorKind;

use crate::cast::cast;
use crate::types::child_fields;
use crate::{Error, Result};

/// Where a value does not tell its key, a row is stored as an *entry*: a struct of these two fields.
pub(crate) const ENTRY_VALUE: &str = "value";
pub(crate) const ENTRY_KEY: &str = "surp.key";

/// The dictionaries within an array, in a tree that has the shape of Arrow's child arrays.
pub(crate) struct Dictionaries {
    own: Option<Dictionary>,
    children: Vec<Dictionaries>,
}

impl Dictionaries {
    pub(crate) fn none() -> &'static Self {
        static NONE: Dictionaries = Dictionaries { own: None, children: Vec::new() };
        &NONE
    }

    pub(crate) fn of(data: &ArrayData) -> Result<Self> {
        let own = match data.data_type() {
            DataType::Dictionary(..) => {
                Some(Dictionary::new(make_array(data.child_data()[0].clone()))?)
            }
            _ => None,
        };
        Ok(Self { own, children: data.child_data().iter().map(Self::of).collect::<Result<_>>()? })
    }

    pub(crate) fn child(&self, index: usize) -> &Self {
        self.children.get(index).unwrap_or(Self::none())
    }

    /// Whether the array's own dictionary holds a null or a value twice.
    pub(crate) fn needs_entries(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.needs_entries)
    }

    /// Refuses a later batch's column if an ordered dictionary in it says more than the stored one.
    pub(crate) fn check_order(&self, field: &Field, data: &ArrayData) -> Result<()> {
        if let (Some(own), Some(true)) = (&self.own, field.dict_is_ordered())
            && !own.has_order_of(&data.child_data()[0])?
        {
            let message = "the categories of an ordered dictionary differ between batches";
            return Err(Error::new(ErrorKind::InvalidValue, message).advise("unify them first"));
        }
        let children = child_fields(field.data_type()).into_iter().zip(data.child_data());
        (children.zip(&self.children))
            .try_for_each(|((field, data), own)| own.check_order(&field, data))
    }

    /// The values or the entries in `rows` as an array of `target`, which is a type of dictionaries.
    /// `convert` gives values the type that `target` has for them.
    ///
    /// The result has the stored dictionary, if that holds every value.
    pub(crate) fn encode(
        &self,
        mut rows: ArrayRef,
        target: &DataType,
        mut convert: impl FnMut(ArrayRef) -> Result<ArrayRef>,
    ) -> Result<ArrayRef> {
        let DataType::Dictionary(_, value_type) = target else {
            return Err(Error::mismatch("a dictionary", target));
        };
        let own = self.own.as_ref().filter(|own| own.values.data_type() == &**value_type);
        let build = |keys, values| cast(&DictionaryArray::try_new(keys, values)?, target);

        if let Some((values, keys)) = split_entries(&rows) {
            if let Some(own) = own
                && own.has_at(&keys, &convert(values.clone())?)?
            {
                return build(keys, own.values.clone());
            }
            rows = values;
        }
        let (keys, values) = distinct(&rows)?;
        let values = convert(values).map_err(|error| {
            error.map_row(|key| keys.iter().position(|it| it == Some(key as u64)))
        })?;
        match own.zip(own.map(|own| own.keys_of(&values)).transpose()?.flatten()) {
            Some((own, own_keys)) => {
                build(take(&own_keys, &keys, None)?.as_primitive().clone(), own.values.clone())
            }
            None => build(keys, values),
        }
    }
}

struct Dictionary {
    values: ArrayRef,
    /// The keys, in the order of their values.
    sorted: Vec<usize>,
    needs_entries: bool,
}

impl Dictionary {
    fn new(values: ArrayRef) -> Result<Self> {
        let (compare, mut sorted) =
            (comparator(&values, &values)?, Vec::from_iter(0..values.len()));
        sorted.sort_by(|&a, &b| compare(a, b));
        let has_repeats = sorted.windows(2).any(|pair| compare(pair[0], pair[1]).is_eq());
        Ok(Self { needs_entries: has_repeats || values.logical_null_count() > 0, values, sorted })
    }

    /// `None` if one of `values` is not in the dictionary.
    fn keys_of(&self, values: &ArrayRef) -> Result<Option<UInt64Array>> {
        let compare = comparator(&self.values, values)?;
        let key_of = |row| {
            let place = self.sorted.binary_search_by(|&key| compare(key, row)).ok()?;
            Some(self.sorted[place] as u64)
        };
        Ok((0..values.len()).map(key_of).collect::<Option<Vec<_>>>().map(UInt64Array::from))
    }

    /// Whether each of `keys` stands for the value in its row.
    fn has_at(&self, keys: &UInt64Array, values: &ArrayRef) -> Result<bool> {
        let compare = comparator(&self.values, values)?;
        let holds =
            |key: u64, row| key < self.values.len() as u64 && compare(key as usize, row).is_eq();
        Ok(keys.iter().enumerate().all(|(row, key)| key.is_none_or(|key| holds(key, row))))
    }

    /// Whether all of `other`'s values are in this dictionary, in the same order.
    fn has_order_of(&self, other: &ArrayData) -> Result<bool> {
        let own = self.values.to_data();
        if own.ptr_eq(other) || own == *other {
            return Ok(true);
        }
        Ok(self.keys_of(&make_array(other.clone()))?.is_some_and(|keys| keys.values().is_sorted()))
    }
}

fn comparator(left: &ArrayRef, right: &ArrayRef) -> Result<DynComparator> {
    Ok(make_comparator(left, right, SortOptions::default())?)
}

/// The values and the keys, if `rows` are entries.
fn split_entries(rows: &ArrayRef) -> Option<(ArrayRef, UInt64Array)> {
    let entries =
        rows.as_struct_opt().filter(|it| it.column_names() == [ENTRY_VALUE, ENTRY_KEY])?;
    Some((entries.column(0).clone(), entries.column(1).as_primitive_opt()?.clone()))
}

/// Each value of `rows` once, in the order in which they first occur, and the key of each row.
fn distinct(rows: &ArrayRef) -> Result<(UInt64Array, ArrayRef)> {
    // Arrow hashes text, which is faster, but it cannot hash every type.
    if *rows.data_type() == DataType::Utf8 {
        let encoded =
            cast(rows, &DataType::Dictionary(DataType::UInt64.into(), DataType::Utf8.into()))?;
        let encoded = encoded.as_dictionary::<UInt64Type>();
        return Ok((encoded.keys().clone(), Arc::clone(encoded.values())));
    }
    let (compare, nulls) = (comparator(rows, rows)?, rows.logical_nulls());
    let valid =
        Vec::from_iter((0..rows.len()).filter(|&row| crate::types::is_valid(nulls.as_ref(), row)));
    let mut sorted = valid.clone();
    // The sort is stable, so each group of equal rows starts with the earliest.
    sorted.sort_by(|&a, &b| compare(a, b));
    let mut earliest = vec![0; rows.len()];
    for group in sorted.chunk_by(|&a, &b| compare(a, b) == Ordering::Equal) {
        group.iter().for_each(|&row| earliest[row] = group[0]);
    }
    let (mut keys, mut firsts) = (vec![0; rows.len()], Vec::new());
    for row in valid {
        if earliest[row] == row {
            keys[row] = firsts.len() as u64;
            firsts.push(row as u64);
        }
        keys[row] = keys[earliest[row]];
    }
    Ok((UInt64Array::new(keys.into(), nulls), take(rows, &UInt64Array::from(firsts), None)?))
}
