//! `surp to-csv`

use crate::support::*;

fn to_csv(flags: &str, json: &str) -> String {
    surp(&format!("to-csv -{flags}"), from_json(json).bytes()).text()
}

#[test]
fn each_field_of_any_record_is_a_column() {
    let json = r#"{"a":"\ufeffx","b":{"c":[1,2]}} {} {"d":"q\"\n,","a":null,"d":-1.5e-9} 7"#;
    let table =
        "a,b,d,d,value\n\u{feff}x,\"{\"\"c\"\":[1,2]}\",,,\n,,,,\n,,\"q\"\"\n,\",-1.5e-9,\n,,,,7\n";
    assert_eq!(to_csv("", json), table);
}

#[test]
fn chosen_fields_are_the_columns_in_their_order() {
    let json = r#"{"a":1,"b":{"c":true}} {"b":[{"c":2},{"x":3}],"x.y":4}"#;
    assert_eq!(to_csv(" --fields b.c,x.y,a", json), "b.c,x.y,a\ntrue,,1\n\"[2,null]\",4,\n");
}

#[test]
fn a_formula_stays_text_and_a_number_stays_a_number() {
    let json = r#"{"=h":"=1+1"} {"=h":" @x"} {"=h":"+1"} {"=h":"-1+A1"} {"=h":"\tx"} {"=h":-3}"#;
    let table = "'=h\n'=1+1\n' @x\n'+1\n'-1+A1\n'\tx\n-3\n";
    assert_eq!(to_csv("", json), table);
    assert_eq!(to_csv(" --fields =h", json), table);
}

#[test]
fn no_wide_sign_control_character_or_semicolon_starts_a_formula() {
    let json =
        r#"{"a;b":"＝1"} {"a;b":"\u3000＠x"} {"a;b":"\u0000=1"} {"a;b":"\u0001+1"} {"a;b":"x;=1"}"#;
    let table = "\"a;b\"\n'＝1\n'\u{3000}＠x\n'\0=1\n'\u{1}+1\n\"x;=1\"\n";
    assert_eq!(to_csv("", json), table);
    assert_eq!(to_csv(" --fields a;b", json), table);
}
