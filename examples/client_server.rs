//! A client and a server that exchange schema-mode messages over TCP.
//!
//! Run it with `cargo run --example client_server --features tokio`.

use std::net::{Ipv4Addr, SocketAddr};

use futures_util::{SinkExt, TryStreamExt};
use surp::file::tokio::SchemaCodec;
use surp::{Decode, Encode, Options, Result};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::Framed;

#[derive(Encode, Decode)]
enum Request {
    Add(i32),
    Reset,
}

#[derive(Encode, Decode)]
struct Reply {
    total: i64,
}

async fn serve(socket: TcpStream) -> Result<()> {
    // A server bounds what a stranger can make it hold.
    let limits = Options::new().max_alloc(1 << 20);
    let mut client = Framed::new(socket, SchemaCodec::new().max_len(4096).options(limits));
    let mut total = 0;
    while let Some(request) = client.try_next().await? {
        total = match request {
            Request::Add(amount) => total + i64::from(amount),
            Request::Reset => 0,
        };
        client.send(Reply { total }).await?;
    }
    Ok(())
}

async fn ask(address: SocketAddr, requests: &[Request]) -> Result<Vec<i64>> {
    let mut server = Framed::new(TcpStream::connect(address).await?, SchemaCodec::<Reply>::new());
    let mut totals = Vec::new();
    for request in requests {
        server.send(request).await?;
        totals.extend(server.try_next().await?.map(|reply| reply.total));
    }
    Ok(totals)
}

fn main() -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let server = tokio::spawn(async move { serve(listener.accept().await?.0).await });

        let totals = ask(address, &[Request::Add(2), Request::Add(3), Request::Reset]).await?;
        println!("totals: {totals:?}");
        assert_eq!(totals, [2, 5, 0]);
        server.await.expect("the server does not panic")
    })
}

#[test]
fn they_talk_on_loopback() -> Result<()> {
    main()
}
