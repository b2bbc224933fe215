//! Carries tarpc's calls as Surp messages.
//!
//! A message starts with its own length, so a socket framed with `SerdeCodec` is a whole transport.
//! Run it with `cargo run -p surp-recipes --example tarpc_transport`.

use futures_util::StreamExt;
use surp::file::tokio::SerdeCodec;
use tarpc::context::{self, Context};
use tarpc::server::{BaseChannel, Channel};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::Framed;

#[tarpc::service]
trait Greeter {
    async fn greet(name: String) -> String;
}

#[derive(Clone)]
struct Server;

impl Greeter for Server {
    async fn greet(self, _: Context, name: String) -> String {
        format!("Hello, {name}")
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let to_server = TcpStream::connect(listener.local_addr()?).await?;
    let (to_client, _) = listener.accept().await?;

    let calls = BaseChannel::with_defaults(Framed::new(to_client, SerdeCodec::new()));
    tokio::spawn(calls.execute(Server.serve()).for_each(|call| async { drop(tokio::spawn(call)) }));

    let transport = Framed::new(to_server, SerdeCodec::new());
    let client = GreeterClient::new(Default::default(), transport).spawn();
    let greeting = client.greet(context::current(), "Ada".into()).await?;

    assert_eq!(greeting, "Hello, Ada");
    println!("{greeting}");
    Ok(())
}
