//! Reads and changes single fields of a large message without decoding it.
//!
//! Run it with `cargo run --example one_field`.

use surp::{Decode, Encode, View};

#[derive(Encode, Decode, View)]
struct Request {
    url: String,
    status: u16,
    size: u64,
}

fn main() -> surp::Result<()> {
    let log: Vec<Request> = (0..10_000)
        .map(|n| Request { url: format!("/articles/{n}"), status: 200, size: n % 4096 })
        .collect();
    let mut bytes = surp::encode(&log)?;
    println!("{} requests take {} bytes", log.len(), bytes.len());

    // A view jumps over the blocks before row 5,000, and borrows its text from the message.
    let requests = surp::view::<Vec<Request>>(&bytes)?;
    println!("request 5000 asked for {}", requests.get(5000)?.url()?);

    // A column is one field of every row. The other fields are never decoded.
    let total: u64 = requests.column(|request| request.size()).sum::<surp::Result<_>>()?;
    println!("{total} bytes were served");

    let mut editor = surp::edit::<Vec<Request>>(&mut bytes);
    editor.set(|log| log.at(5000).status(), &404)?;
    editor.update_each(|log| log, |request| request.url(), |url| url.replace("articles", "a"))?;

    let edited = &surp::decode::<Vec<Request>>(&bytes)?[5000];
    println!("request 5000 now reads {} {}, in {} bytes", edited.url, edited.status, bytes.len());
    Ok(())
}
