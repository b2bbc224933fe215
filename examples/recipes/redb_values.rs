//! Keeps values in redb, and reads them after their type has changed.
//!
//! Run it with `cargo run -p surp-recipes --example redb_values`.

use redb::{Database, ReadableDatabase, TableDefinition};

/// The values are plain bytes. An impl of `redb::Value` could only panic on a message that does not
/// decode, and its type name would tie the table to one version of the type.
const USERS: TableDefinition<'_, u64, &[u8]> = TableDefinition::new("users");

#[derive(surp::Encode)]
struct OldUser {
    name: String,
    visits: u16,
}

#[derive(surp::Decode, Debug, PartialEq)]
struct User<'a> {
    name: &'a str,
    visits: u64,
    email: Option<&'a str>,
}

fn main() -> anyhow::Result<()> {
    let directory = tempfile::tempdir()?;
    let path = directory.path().join("users.redb");

    // The first release stores a user.
    let database = Database::create(&path)?;
    let transaction = database.begin_write()?;
    let message = surp::encode(&OldUser { name: "Ada".into(), visits: 3 })?;
    transaction.open_table(USERS)?.insert(1, &message[..])?;
    transaction.commit()?;
    drop(database);

    // The next one has a wider count and a new field, and borrows its text from redb's page.
    let database = Database::open(&path)?;
    let table = database.begin_read()?.open_table(USERS)?;
    let stored = table.get(1)?.ok_or_else(|| anyhow::anyhow!("no such user"))?;
    let user: User<'_> = surp::decode(stored.value())?;

    assert_eq!(user, User { name: "Ada", visits: 3, email: None });
    println!("{user:?}");
    Ok(())
}
