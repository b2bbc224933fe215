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
    attributes: "attributes.md",
    benchmarks: "benchmarks.md",
    c: "c.md",
    command: "command.md",
    evolution: "evolution.md",
    format: "format.md",
    guide: "guide.md",
    limits: "limits.md",
    python: "python.md",
    schemas: "schemas.md",
    text: "text.md",
    types: "types.md",
}

#[test]
fn the_manual_and_the_derives_list_the_same_attributes() {
    let names_and_places = |page: &'static str| -> Vec<Vec<&str>> {
        let table = page.lines().skip_while(|line| !line.starts_with("| Attribute |"));
        let rows = table.take_while(|line| line.starts_with('|'));
        rows.map(|row| row.split('|').take(3).collect()).collect()
    };
    let in_manual = names_and_places(include_str!("../../docs/attributes.md"));
    assert!(!in_manual.is_empty());
    assert_eq!(in_manual, names_and_places(include_str!("../../surp-derive/src/attributes.md")));
}

#[test]
fn the_guide_shows_the_logrotate_settings_that_the_recipe_runs() {
    let settings = include_str!("../../examples/recipes/logrotate.conf");
    assert!(include_str!("../../docs/guide.md").contains(settings));
}
