//! Random Arrow types, and arrays of them.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::*;
use arrow_buffer::{NullBuffer, OffsetBuffer, i256};
use arrow_cast::cast;
use arrow_data::ArrayData;
use arrow_schema::DataType::{self, *};
use arrow_schema::{Field, FieldRef, Fields, IntervalUnit, TimeUnit};

const NAMES: [&str; 10] =
    ["a", "", "0", "1", "unit price", "größe €", "a.b", "\"\\\n", "tag", "value"];
const UNITS: [TimeUnit; 4] =
    [TimeUnit::Second, TimeUnit::Millisecond, TimeUnit::Microsecond, TimeUnit::Nanosecond];

pub struct Random(pub u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 ^ self.0 >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.bits() >> 33) as usize % bound
    }

    fn flip(&mut self) -> bool {
        self.below(2) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Of any size, so that small ones repeat and extremes occur.
    fn number(&mut self) -> i64 {
        self.bits() as i64 >> self.pick(&[0, 20, 40, 62, 62])
    }

    pub fn metadata(&mut self) -> HashMap<String, String> {
        (0..self.below(3) / 2).map(|_| ("note".into(), self.pick(&NAMES).into())).collect()
    }

    pub fn fields(&mut self, depth: usize) -> Fields {
        let first = self.below(NAMES.len());
        let names = NAMES.iter().cycle().skip(first).take(self.below(4));
        names.map(|name| self.field(name, depth)).collect()
    }

    fn field(&mut self, name: &str, depth: usize) -> FieldRef {
        let data_type = self.data_type(depth);
        let is_nullable = self.flip() || holds_nulls(&data_type);
        let field = Field::new(name, data_type, is_nullable).with_metadata(self.metadata());
        field.with_dict_is_ordered(self.flip()).into()
    }

    fn data_type(&mut self, depth: usize) -> DataType {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        let name = self.pick(&NAMES);
        match self.below(14) {
            0 | 1 => Struct(self.fields(depth)),
            2 => self.pick::<fn(FieldRef) -> DataType>(&[List, LargeList])(self.field(name, depth)),
            3 => self.pick::<fn(FieldRef) -> DataType>(&[ListView, LargeListView])(
                self.field(name, depth),
            ),
            4 => FixedSizeList(self.field(name, depth), self.below(3) as i32),
            5 => {
                let key = Field::new("keys", self.pick(&[Int16, Utf8]), false);
                let entry =
                    Field::new_struct(name, vec![key.into(), self.field("values", depth)], false);
                Map(entry.into(), self.flip())
            }
            6 | 7 => {
                Dictionary(self.pick(&[Int8, UInt16, Int32]).into(), self.unpacked(depth).into())
            }
            8 => {
                let ends = Field::new("run_ends", self.pick(&[Int16, Int32, Int64]), false);
                RunEndEncoded(ends.into(), Field::new("values", self.unpacked(0), true).into())
            }
            _ => self.leaf(),
        }
    }

    fn unpacked(&mut self, depth: usize) -> DataType {
        Some(self.data_type(depth))
            .filter(|it| !holds_nulls(it) && !matches!(it, Dictionary(..)))
            .unwrap_or(Utf8)
    }

    fn leaf(&mut self) -> DataType {
        let (unit, scale) = (self.pick(&UNITS), self.below(12) as i8 - 2);
        let zone = self.pick(&[None, Some("UTC"), Some("+09:30"), Some("America/New_York")]);
        let intervals =
            [IntervalUnit::YearMonth, IntervalUnit::DayTime, IntervalUnit::MonthDayNano];
        let (interval, size) = (self.pick(&intervals), self.below(3) as i32);
        self.pick(&[
            Null,
            Boolean,
            Int8,
            UInt8,
            Int16,
            UInt32,
            Int64,
            UInt64,
            Float16,
            Float32,
            Float64,
            Utf8,
            LargeUtf8,
            Utf8View,
            Binary,
            LargeBinary,
            BinaryView,
            FixedSizeBinary(size),
            Timestamp(unit, zone.map(Into::into)),
            Duration(unit),
            Date32,
            Date64,
            Interval(interval),
            if unit < TimeUnit::Microsecond { Time32(unit) } else { Time64(unit) },
            Decimal32(9, scale),
            Decimal64(18, scale),
            Decimal128(28, scale),
            Decimal128(38, scale),
            Decimal256(76, scale),
        ])
    }

    pub fn column(&mut self, field: &Field, len: usize) -> ArrayRef {
        self.array(field.data_type(), field.is_nullable(), len)
    }

    /// A slice of a longer array, with values under its nulls.
    fn array(&mut self, data_type: &DataType, is_nullable: bool, len: usize) -> ArrayRef {
        let skipped = self.below(3);
        let whole = self.values(data_type, is_nullable, skipped + len);
        if !is_nullable || holds_nulls(data_type) || self.below(4) == 0 {
            return whole.slice(skipped, len);
        }
        let nulls = NullBuffer::from_iter((0..whole.len()).map(|_| self.below(3) > 0));
        make_array(whole.into_data().into_builder().nulls(Some(nulls)).build().unwrap())
            .slice(skipped, len)
    }

    fn values(&mut self, data_type: &DataType, is_nullable: bool, len: usize) -> ArrayRef {
        match data_type {
            Struct(fields) => {
                let columns = fields.iter().map(|field| self.column(field, len)).collect();
                Arc::new(
                    StructArray::try_new_with_length(fields.clone(), columns, None, len).unwrap(),
                )
            }
            List(item) | LargeList(item) | ListView(item) | LargeListView(item) => {
                let offsets = OffsetBuffer::<i32>::from_lengths((0..len).map(|_| self.below(4)));
                let items = self.column(item, offsets[len] as usize);
                cast(&ListArray::new(item.clone(), offsets, items, None), data_type).unwrap()
            }
            &FixedSizeList(ref item, size) => {
                let items = self.column(item, len * size as usize);
                Arc::new(
                    FixedSizeListArray::try_new_with_length(item.clone(), size, items, None, len)
                        .unwrap(),
                )
            }
            Map(entry, is_sorted) => {
                let Struct(pair) = entry.data_type() else { unreachable!() };
                let offsets = OffsetBuffer::<i32>::from_lengths((0..len).map(|_| self.below(3)));
                let keys =
                    cast(&Int32Array::from_iter_values(0..offsets[len]), pair[0].data_type());
                let columns = vec![keys.unwrap(), self.column(&pair[1], offsets[len] as usize)];
                let entries = StructArray::new(pair.clone(), columns, None);
                Arc::new(MapArray::new(entry.clone(), offsets, entries, None, *is_sorted))
            }
            Dictionary(key_type, value_type) => {
                let count = 1 + self.below(4);
                let keys = Int32Array::from_iter_values((0..len).map(|_| self.below(count) as i32));
                let keys = cast(&keys, key_type).unwrap().into_data().into_builder();
                let values = self.array(value_type, is_nullable, count).into_data();
                make_array(
                    keys.data_type(data_type.clone()).child_data(vec![values]).build().unwrap(),
                )
            }
            RunEndEncoded(ends, values) => {
                let lasts = (1..=len).filter(|&end| end == len || self.flip());
                let run_ends =
                    Int64Array::from_iter_values(Vec::from_iter(lasts.map(|end| end as i64)));
                let children = [
                    cast(&run_ends, ends.data_type()).unwrap(),
                    self.column(values, run_ends.len()),
                ];
                let data = ArrayData::builder(data_type.clone()).len(len);
                make_array(
                    data.child_data(children.map(|it| it.into_data()).into()).build().unwrap(),
                )
            }
            _ => self.leaves(data_type, len),
        }
    }

    fn leaves(&mut self, data_type: &DataType, len: usize) -> ArrayRef {
        let numbers = Vec::from_iter((0..len).map(|_| self.number()));
        let mut texts = || {
            StringArray::from_iter_values(Vec::from_iter(
                (0..len).map(|_| self.pick(&NAMES).repeat(2)),
            ))
        };
        let fixed = |value: &dyn Fn(i64) -> i256| {
            let width = data_type.primitive_width().unwrap();
            let bytes =
                numbers.iter().flat_map(|&it| value(it).to_le_bytes().into_iter().take(width));
            let data = ArrayData::builder(data_type.clone()).len(len).add_buffer(bytes.collect());
            make_array(data.align_buffers(true).build().unwrap())
        };
        let decimals = |precision: u8| {
            let limit = i256::from_i128(10).wrapping_pow(precision.into());
            fixed(&|it| i256::from(it).wrapping_pow(5) % limit)
        };
        match *data_type {
            Null => new_null_array(&Null, len),
            Boolean => {
                Arc::new(BooleanArray::from_iter(numbers.iter().map(|it| Some(it % 2 == 0))))
            }
            Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView => {
                cast(&texts(), data_type).unwrap()
            }
            FixedSizeBinary(size) => {
                let bytes =
                    numbers.iter().flat_map(|it| it.to_le_bytes().into_iter().take(size as usize));
                let data =
                    ArrayData::builder(data_type.clone()).len(len).add_buffer(bytes.collect());
                make_array(data.build().unwrap())
            }
            Date64 => fixed(&|it| (i64::from(it as i32) * 86_400_000).into()),
            Time32(_) | Time64(_) => fixed(&|it| it.rem_euclid(86_400).into()),
            Decimal32(digits, _) | Decimal64(digits, _) => decimals(digits),
            Decimal128(digits, _) | Decimal256(digits, _) => decimals(digits),
            _ if *data_type == IntervalMonthDayNanoType::DATA_TYPE => {
                fixed(&|it| i256::from(it).wrapping_pow(3))
            }
            _ => fixed(&Into::into),
        }
    }
}

/// Whether its nulls are not those of a validity buffer.
fn holds_nulls(data_type: &DataType) -> bool {
    matches!(data_type, Null | RunEndEncoded(..))
}
