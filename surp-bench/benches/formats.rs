//! Every dataset in every format, with sizes, throughput and allocation counts.
//!
//! Filter by any part of a name, as in `cargo bench -- decode::log/`. The counting allocator
//! slows the formats that allocate, so take ratios from `surp-bench figures` instead.

use std::time::Duration;
use std::{env, fmt};

use divan::counter::BytesCount;
use divan::{AllocProfiler, Bencher, Divan};
use surp_bench::workloads::{self, Operation, Scale, Suite};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

thread_local! {
    static SUITES: Vec<Suite> = workloads::all(scale());
}

fn main() {
    Divan::default().max_time(Duration::from_millis(200)).config_with_args().main();
}

/// Small data is enough when divan only runs each case once, as a test.
fn scale() -> Scale {
    let given = |flag: &str| env::args().any(|argument| argument == flag);
    if given("--bench") && !given("--test") { Scale::Full } else { Scale::Smoke }
}

/// One line of divan's table.
struct Row {
    suite: usize,
    format: &'static str,
    operation: Operation,
    label: String,
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.label)
    }
}

fn rows(operation: Operation) -> Vec<Row> {
    let mut rows = Vec::new();
    SUITES.with(|suites| {
        for (index, suite) in suites.iter().enumerate() {
            for case in suite.cases.iter().filter(|case| case.operation == operation) {
                let mut label = format!("{}/{}", suite.name, case.format);
                if operation == Operation::Encode {
                    let job = suite.job(case.format, operation).unwrap();
                    label += &format!(" ({} bytes)", job.message().len());
                }
                rows.push(Row { suite: index, format: case.format, operation, label });
            }
        }
    });
    rows
}

fn bench(bencher: Bencher<'_, '_>, row: &Row) {
    SUITES.with(|suites| {
        let suite = &suites[row.suite];
        let mut job = suite.job(row.format, row.operation).unwrap();
        let size = suite.fingerprint().reference_size;
        bencher.counter(BytesCount::new(size)).bench_local(|| job.run(1).unwrap());
    });
}

macro_rules! benches {
    ($($name:ident: $operation:ident,)*) => {$(
        #[divan::bench(args = rows(Operation::$operation))]
        fn $name(bencher: Bencher<'_, '_>, row: &Row) {
            bench(bencher, row);
        }
    )*};
}

benches! {
    encode: Encode,
    encode_fresh: EncodeFresh,
    decode: Decode,
    decode_into: DecodeInto,
    decode_borrowed: DecodeBorrowed,
    decode_evolved: DecodeEvolved,
    read_one: ReadOne,
    update_one: UpdateOne,
    read_rows: ReadRows,
    update_rows: UpdateRows,
}
