//! Types that change between appends, and between files.

use arrow_schema::DataType;
use surp::file::{Config, ValueWriter};
use surp::{Encode, ErrorKind};
use surp_arrow::{Options, Table};

use crate::support::{Log, failure, names, shown, whole};

#[derive(Encode)]
struct First {
    #[surp(id = 0)]
    user: &'static str,
    #[surp(id = 1)]
    visits: u8,
    #[surp(id = 2)]
    state: Plain,
}

#[derive(Encode)]
struct Second {
    #[surp(id = 0)]
    user: &'static str,
    #[surp(id = 1)]
    visits: i8,
    #[surp(id = 3)]
    passing: bool,
}

#[derive(Encode)]
struct Third {
    #[surp(id = 0)]
    name: Option<&'static str>,
    #[surp(id = 1)]
    visits: u16,
    #[surp(id = 2)]
    state: WithData,
}

#[derive(Encode)]
enum Plain {
    Off,
}

#[derive(Encode)]
enum WithData {
    #[expect(dead_code, reason = "only the older type writes it")]
    Off,
    On {
        level: u8,
    },
}

const ANY_TYPE: Config = Config::new().check_ids(false);

const FIRST: [First; 1] = [First { user: "ada", visits: 255, state: Plain::Off }];
const SECOND: [Second; 1] = [Second { user: "bob", visits: -1, passing: true }];
const THIRD: [Third; 1] = [Third { name: None, visits: 300, state: WithData::On { level: 2 } }];

#[test]
fn one_file_matches_fields_by_id() {
    let log = Log::of(&FIRST).append(&SECOND, ANY_TYPE).append(&THIRD, ANY_TYPE);
    let batch = log.read();

    assert_eq!(names(&batch), ["name", "visits", "state", "passing"]);
    assert_eq!(shown(&batch, "name"), "ada|bob|-");
    assert_eq!(shown(&batch, "visits"), "255|-1|300");
    assert_eq!(*batch["visits"].data_type(), DataType::Int32);
    assert_eq!(shown(&batch, "state"), "{tag: Off, On: -}|-|{tag: On, On: {level: 2}}");
    assert_eq!(shown(&batch, "passing"), "-|true|-");

    let chosen = whole(&Table::open(&log).unwrap().select(["passing", "name"]).unwrap());
    assert_eq!(chosen, batch.project(&[3, 0]).unwrap());
}

#[test]
fn files_match_explicit_ids_where_the_struct_has_one_name() {
    let log = |name: &str| {
        let (log, schema) = (Log::new(), format!("root Ride; struct Ride {{ {name} @0: u8 }}"));
        let mut writer =
            ValueWriter::append(&log, &schema.parse().unwrap(), Config::new()).unwrap();
        writer.write(&surp::text::parse(&format!("{{{name}: 5}}")).unwrap()).unwrap();
        writer.finish().map(|_| log).unwrap()
    };
    let logs = [log("tip"), log("gratuity")];
    let table = Options::new().open(&logs).unwrap();
    assert_eq!(
        (names(&whole(&table)), &*shown(&whole(&table), "gratuity")),
        (vec!["gratuity"], "5|5")
    );

    for part in table.parts(u64::MAX) {
        let part = Options::new().schema(table.schema()).open_parts([part], || Ok(())).unwrap();
        assert_eq!(shown(&whole(&part), "gratuity"), "5");
    }
}

#[test]
fn a_part_finds_the_version_of_each_block_after_a_rename() {
    let log = Log::of(&FIRST).append(&SECOND, ANY_TYPE).append(&THIRD, ANY_TYPE);
    let table = Table::open(&log).unwrap();
    let options = Options::new().schema(table.schema());
    assert_eq!(
        whole(&options.open_parts(table.parts(u64::MAX), || Ok(())).unwrap()),
        whole(&table)
    );
}

#[test]
fn files_match_other_fields_by_name() {
    let logs = [Log::of(&FIRST), Log::of(&SECOND), Log::of(&THIRD)];
    let batch = whole(&Options::new().open(&logs).unwrap());

    assert_eq!(names(&batch), ["user", "visits", "state", "passing", "name"]);
    assert_eq!(shown(&batch, "user"), "ada|bob|-");
    assert_eq!(shown(&batch, "visits"), "255|-1|300");
    assert_eq!(shown(&batch, "state"), "{tag: Off, On: -}|-|{tag: On, On: {level: 2}}");
}

#[test]
fn kinds_that_no_type_holds_are_json_in_one_file_and_an_error_between_files() {
    let log = Log::of(&[(true, u64::MAX)]).append(&[("a", -1i8)], ANY_TYPE);
    assert_eq!(shown(&log.read(), "0"), r#"true|"a""#);
    assert_eq!(shown(&log.read(), "1"), "18446744073709551615|-1");

    let logs = [Log::of(&[(true, 1)]), Log::of(&[("a", 1)])];
    let error = Options::new().open(&logs).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::TypeMismatch, "0"));
    assert_eq!(error.file(), Some(logs[1].as_ref()));
}

#[test]
fn an_array_that_became_a_list_reads_as_lists() {
    let (old, new) = ([([1u16, 2], 0)], [(vec![3u32], 0)]);
    assert_eq!(shown(&Log::of(&old).append(&new, Config::new()).read(), "0"), "[1, 2]|[3]");
    let logs = [Log::of(&old), Log::of(&new)];
    assert_eq!(shown(&whole(&Options::new().open(&logs).unwrap()), "0"), "[1, 2]|[3]");
}

#[test]
fn bytes_and_integers_widen_between_files() {
    let logs = [Log::of(&[(vec![1u8], [2u8], 3u8)]), Log::of(&[(vec![300u16], [-1i8], 0.5f32)])];
    let batch = whole(&Options::new().open(&logs).unwrap());
    assert_eq!(["0", "1", "2"].map(|it| shown(&batch, it)), ["[1]|[300]", "[2]|[-1]", "3.0|0.5"]);

    let logs = [Log::of(&[0.5]), Log::of(&[1, (1i64 << 53) + 1])];
    let error = failure(&Options::new().open(&logs).unwrap());
    assert_eq!((error.kind(), error.path()), (ErrorKind::OutOfRange, "[1].value"));
}
