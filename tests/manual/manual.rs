//! Makes each Rust example in the README and the manual a doctest.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../docs/", $path))]
            mod $name {}
        )*

        #[test]
        fn every_page_is_listed() {
            for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs")).unwrap() {
                let name = entry.unwrap().file_name().into_string().unwrap();
                assert!(!name.ends_with(".md") || [$($path),*].contains(&name.as_str()), "{name}");
            }
        }
    };
}

pages! {
    readme: "../README.md",
    architecture: "architecture.md",
    arrow: "arrow.md",
    benchmarks: "benchmarks.md",
    c: "c.md",
    command: "command.md",
    evolution: "evolution.md",
    files: "files.md",
    format: "format.md",
    migrating: "migrating.md",
    python: "python.md",
    schema_mode: "schema-mode.md",
    schemas: "schemas.md",
    serde: "serde.md",
    text: "text.md",
    views: "views.md",
}

#[test]
fn the_manual_and_the_derives_list_the_same_attributes() {
    let names_and_places = |page: &'static str| -> Vec<Vec<&str>> {
        let table = page.lines().skip_while(|line| !line.starts_with("| Attribute |"));
        let rows = table.take_while(|line| line.starts_with('|'));
        rows.map(|row| row.split('|').take(3).collect()).collect()
    };
    let in_manual = names_and_places(include_str!("../../docs/schema-mode.md"));
    assert!(!in_manual.is_empty());
    assert_eq!(in_manual, names_and_places(include_str!("../../surp-derive/src/attributes.md")));
}
