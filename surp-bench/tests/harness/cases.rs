//! Every case works, and a wrong result would be noticed.

use std::rc::Rc;

use surp_bench::formats::SerdeJson;
use surp_bench::job::{Direction, Job};
use surp_bench::workloads::{self, Scale};

#[test]
fn every_case_gives_the_right_result_and_can_be_repeated() {
    let mut failures = Vec::new();
    for suite in workloads::all(Scale::Smoke) {
        for case in &suite.cases {
            let outcome = suite.job(case.format, case.operation).and_then(|mut job| job.run(2));
            failures.extend(outcome.err().map(|error| format!("{error:#}")));
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn a_format_that_loses_data_is_refused() {
    // JSON writes both `None` and `Some(None)` as `null`.
    let job = Job::coding::<SerdeJson, Option<Option<u8>>>(Rc::new(Some(None)), Direction::Decode);
    assert_eq!(job.err().unwrap().to_string(), "the result differs from the input");
}
