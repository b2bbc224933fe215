//! A table comes back equal, or is refused.

use std::fs::File;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int8Type;
use arrow_array::*;
use arrow_ord::ord::make_comparator;
use arrow_schema::{DataType, Field, Schema, SortOptions, TimeUnit, UnionFields, UnionMode};
use surp::ErrorKind;
use surp::file::{Compression, Config, ValueWriter};
use surp_arrow::{Error, Options, Table, Writer};

use crate::random::Random;
use crate::support::{Log, failure, shown, whole};

fn write(batches: &[RecordBatch]) -> Result<Log, Error> {
    let (log, schema) = (Log::new(), Writer::describe(&batches[0].schema())?);
    let mut writer = Writer::new(File::create(&log)?, &schema, Compression::None)?;
    batches.iter().try_for_each(|batch| writer.write(batch))?;
    writer.finish().map(|_| log)
}

fn column(array: impl Array + 'static) -> RecordBatch {
    RecordBatch::try_from_iter([("v", Arc::new(array) as ArrayRef)]).unwrap()
}

fn random_table(seed: u64) -> RecordBatch {
    let mut random = Random(seed);
    let (fields, len) = (random.fields(3), random.below(9));
    let columns = fields.iter().map(|field| random.column(field, len)).collect();
    let schema = Schema::new(fields).with_metadata(random.metadata()).into();
    let options = RecordBatchOptions::new().with_row_count(Some(len));
    RecordBatch::try_new_with_options(schema, columns, &options).unwrap()
}

/// The equality of fields leaves these out.
fn orders(schema: &Schema) -> Vec<Option<bool>> {
    schema.flattened_fields().iter().map(|field| field.dict_is_ordered()).collect()
}

#[test]
fn random_tables_come_back_equal() {
    for seed in 0..3000 {
        let written = random_table(seed);
        let context = format!("seed {seed}, {}", written.schema());
        let log = write(std::slice::from_ref(&written)).expect(&context);
        for options in [Options::new(), Options::new().schema(written.schema())] {
            let table = options.open([&log]).expect(&context);
            assert_eq!(table.schema(), written.schema());
            assert_eq!(orders(&table.schema()), orders(&written.schema()), "{context}");
            let batches = table.batches().collect::<Result<Vec<_>, _>>().expect(&context);
            assert_eq!(
                batches.iter().map(RecordBatch::num_rows).sum::<usize>(),
                written.num_rows()
            );
            for (read, written) in
                batches.iter().flat_map(|it| it.columns().iter().zip(written.columns()))
            {
                read.to_data().validate_full().expect(&context);
                let compare =
                    make_comparator(read, written, SortOptions::default()).expect(&context);
                assert!((0..read.len()).all(|row| compare(row, row).is_eq()), "{context}");
                if let Some(read) = read.as_any_dictionary_opt() {
                    assert_eq!(read.keys(), written.as_any_dictionary().keys(), "{context}");
                }
            }
        }
    }
}

#[test]
fn what_would_change_is_refused_with_its_column() {
    let union = DataType::Union(UnionFields::empty(), UnionMode::Dense);
    let ints = || Arc::new(Int8Array::from(vec![1])) as ArrayRef;
    let too_long = Decimal128Array::from(vec![100]).with_precision_and_scale(2, 0).unwrap();
    for (batch, kind, path) in [
        (
            RecordBatch::try_from_iter([("v", ints()), ("v", ints())]).unwrap(),
            ErrorKind::DuplicateKey,
            "v",
        ),
        (column(new_empty_array(&union)), ErrorKind::TypeMismatch, "v"),
        (column(Date64Array::from(vec![0, 1])), ErrorKind::InvalidValue, "[1].v"),
        (column(Time32SecondArray::from(vec![86_400])), ErrorKind::InvalidValue, "[0].v"),
        (column(too_long), ErrorKind::OutOfRange, "[0].v"),
    ] {
        let error = write(&[batch]).err().unwrap();
        assert_eq!((error.kind(), error.path()), (kind, path));
    }
}

#[test]
fn any_depth_that_is_written_is_read() {
    let mut array = Arc::new(Date32Array::from(vec![Some(1), None])) as ArrayRef;
    for depth in 1.. {
        let item = Arc::new(Field::new("item", array.data_type().clone(), true));
        array = match depth % 2 {
            0 => Arc::new(StructArray::new([item].into(), vec![array], None)),
            _ => Arc::new(FixedSizeListArray::new(item, 1, array, None)),
        };
        let batch = column(array.clone());
        match write(std::slice::from_ref(&batch)) {
            Ok(log) => assert_eq!(log.read(), batch),
            Err(error) => return assert_eq!((error.kind(), depth), (ErrorKind::DepthLimit, 56)),
        }
    }
}

#[test]
fn dictionaries_may_differ_between_batches_unless_they_are_ordered() {
    let batch = |is_ordered, first: usize| {
        let names = Vec::from_iter((first..first + 100).map(|number| number.to_string()));
        let array = DictionaryArray::<Int8Type>::from_iter(names.iter().map(String::as_str));
        let field =
            Field::new("v", array.data_type().clone(), false).with_dict_is_ordered(is_ordered);
        RecordBatch::try_new(Schema::new([Arc::new(field)]).into(), vec![Arc::new(array)]).unwrap()
    };
    let unordered = [batch(false, 0), batch(false, 100)];
    let log = write(&unordered).unwrap();
    assert_eq!(Vec::from_iter(Table::open(&log).unwrap().batches().map(Result::unwrap)), unordered);
    assert_eq!(write(&[batch(true, 0), batch(true, 100)]).err().unwrap().path(), "v");
}

#[test]
fn a_column_keeps_its_zone_through_an_append_that_renames_it() {
    let log =
        write(&[column(TimestampSecondArray::from(vec![1]).with_timezone("+09:00"))]).unwrap();
    let schema =
        "root A; struct A { at @0: Timestamp, n @1: Option<u8> } checked Timestamp = (i64, u32);";
    let mut writer = ValueWriter::append(&log, &schema.parse().unwrap(), Config::new()).unwrap();
    writer.write(&surp::text::parse("{at: [2, 0]; n: 7}").unwrap()).unwrap();
    writer.finish().unwrap();

    let batch = log.read();
    assert_eq!(
        *batch["at"].data_type(),
        DataType::Timestamp(TimeUnit::Second, Some("+09:00".into()))
    );
    assert_eq!(shown(&batch, "n"), "-|7");
}

#[test]
fn a_given_schema_neither_invents_a_column_nor_drops_a_zone() {
    let log = write(&[column(TimestampSecondArray::from(vec![1]).with_timezone("UTC"))]).unwrap();
    let open = |name, zone: Option<&str>| {
        let field = Field::new(
            name,
            DataType::Timestamp(TimeUnit::Millisecond, zone.map(Into::into)),
            true,
        );
        Options::new().schema(Schema::new(vec![field]).into()).open([&log])
    };
    assert_eq!(open("w", None).unwrap_err().kind(), ErrorKind::MissingField);
    assert_eq!(failure(&open("v", None).unwrap()).kind(), ErrorKind::TypeMismatch);
    assert_eq!(shown(&whole(&open("v", Some("UTC")).unwrap()), "v"), "1970-01-01T00:00:01");
}

#[test]
fn the_golden_table_has_its_types() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/golden/file-table.surp");
    let batch = whole(&Table::open(path).unwrap());
    assert_eq!(batch.schema().metadata()["source"], "golden");
    assert_eq!(*batch["unit price"].data_type(), DataType::Decimal128(38, 2));
    assert_eq!(
        *batch["at"].data_type(),
        DataType::Timestamp(TimeUnit::Second, Some("+09:00".into()))
    );
    assert_eq!(batch["size"].as_dictionary::<Int8Type>().keys().values(), &[2, 0]);
    assert_eq!(["unit price", "size"].map(|it| shown(&batch, it)), ["9.50|-", "L|S"]);
}
