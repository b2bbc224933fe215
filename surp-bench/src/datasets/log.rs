//! A web server's access log: mostly short text.

use serde::{Deserialize, Serialize};

use super::rng::Rng;

derive_formats! {
    /// The whole log.
    pub struct Logs {
        pub logs: Vec<Log>,
    }

    /// One request.
    pub struct Log {
        pub address: Address,
        pub identity: String,
        pub userid: String,
        pub date: String,
        pub request: String,
        pub code: u16,
        pub size: u64,
    }

    /// An IPv4 address.
    #[derive(Copy, Default)]
    #[repr(C)]
    pub struct Address {
        pub x0: u8,
        pub x1: u8,
        pub x2: u8,
        pub x3: u8,
    }
}

/// [`Logs`] with borrowed text.
#[derive(Debug, PartialEq, Serialize, Deserialize, surp::Decode)]
#[cfg_attr(
    feature = "harness",
    derive(bincode::BorrowDecode, bitcode::Decode, wincode::SchemaRead)
)]
#[allow(missing_docs, reason = "the fields are those of `Logs`")]
pub struct LogsRef<'a> {
    #[serde(borrow)]
    pub logs: Vec<LogRef<'a>>,
}

/// [`Log`] with borrowed text.
#[derive(Debug, PartialEq, Serialize, Deserialize, surp::Decode)]
#[cfg_attr(
    feature = "harness",
    derive(bincode::BorrowDecode, bitcode::Decode, wincode::SchemaRead)
)]
#[allow(missing_docs, reason = "the fields are those of `Log`")]
pub struct LogRef<'a> {
    pub address: Address,
    pub identity: &'a str,
    pub userid: &'a str,
    pub date: &'a str,
    pub request: &'a str,
    pub code: u16,
    pub size: u64,
}

impl Logs {
    /// The same log, borrowing its text from this one.
    pub fn borrowed(&self) -> LogsRef<'_> {
        let logs = self.logs.iter().map(|log| LogRef {
            address: log.address,
            identity: &log.identity,
            userid: &log.userid,
            date: &log.date,
            request: &log.request,
            code: log.code,
            size: log.size,
        });
        LogsRef { logs: logs.collect() }
    }
}

const USERS: &[&str] =
    &["-", "ada", "omar", "priya", "jonas", "keiko", "mateo", "astrid", "thandi"];
const MONTHS: &[&str] =
    &["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const METHODS: &[&str] = &["GET", "PUT", "POST", "DELETE", "SEARCH"];
const PATHS: &[&str] = &[
    "/feed.atom",
    "/robots.txt",
    "/sitemap.xml",
    "/static/app.js",
    "/api/v2/account",
    "/images/banner.png",
    "/docs/guide/install.html",
];
const PROTOCOLS: &[&str] = &["HTTP/2", "HTTP/3", "HTTP/1.0", "HTTP/1.1"];
const STATUSES: &[u16] = &[
    100, 101, 102, 103, 200, 201, 202, 203, 204, 205, 206, 207, 208, 226, 300, 301, 302, 303, 304,
    305, 306, 307, 308, 400, 401, 402, 403, 404, 405, 406, 407, 408, 409, 410, 411, 412, 413, 414,
    415, 416, 417, 418, 421, 422, 423, 424, 425, 426, 428, 429, 431, 451, 500, 501, 502, 503, 504,
    505, 506, 507, 508, 510, 511,
];

/// Generates a log of `records` requests.
pub fn generate(records: usize) -> Logs {
    Logs { logs: Rng::new(0xC005_0101).repeat(records, log) }
}

fn log(rng: &mut Rng) -> Log {
    let [x0, x1, x2, x3] = rng.u32().to_le_bytes();
    Log {
        address: Address { x0, x1, x2, x3 },
        identity: "-".to_owned(),
        userid: rng.word(USERS),
        date: format!(
            "{}/{}/{}:{}:{}:{} {:+03}00",
            rng.range(1..29),
            rng.pick(MONTHS),
            rng.range(1970..2022),
            rng.below(24),
            rng.below(60),
            rng.below(60),
            rng.range(-12..13),
        ),
        request: [METHODS, PATHS, PROTOCOLS].map(|words| rng.pick(words)).join(" "),
        code: rng.pick(STATUSES),
        size: rng.below(100_000_000),
    }
}
