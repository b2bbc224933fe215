//! Types without ids, whose messages hold a check of each name.

use surp::{Decode, Encode, ErrorKind};

use crate::support::{Golden, messages};

#[derive(Debug, PartialEq, Encode, Decode)]
struct Service {
    // These two names have the same hash.
    port: u16,
    text: String,
    r#type: Switch,
}

#[derive(Debug, PartialEq, Encode, Decode)]
enum Switch {
    Off,
    On,
}

#[derive(Debug, PartialEq, Encode, Decode)]
enum Lamp {
    Off,
    Dim(u8),
    Spot { x: i32, y: i32 },
}

fn services() -> [Service; 2] {
    [
        Service { port: 80, text: "web".into(), r#type: Switch::On },
        Service { port: 5432, text: "data".into(), r#type: Switch::Off },
    ]
}

fn lamps() -> [Lamp; 3] {
    [Lamp::Off, Lamp::Dim(40), Lamp::Spot { x: -3, y: 4 }]
}

#[test]
fn each_name_has_the_check_that_was_stored() {
    Golden::check("checked-types", |golden| {
        golden.decodes(services());
        golden.decodes(lamps());
    });
}

#[test]
fn the_stored_checks_refuse_a_type_that_has_changed() {
    #[derive(Debug, Decode)]
    struct Renamed {
        _port: u16,
    }
    let error = surp::decode::<Renamed>(&messages("checked-types")[0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MovedId);
}
