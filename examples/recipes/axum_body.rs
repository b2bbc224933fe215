//! Takes and gives Surp messages as the bodies of an axum service, as `axum::Json` does for JSON.
//!
//! Run it with `cargo run -p surp-recipes --example axum_body`.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use surp::{Decode, DecodeOwned, Encode, Options};

const MEDIA_TYPE: &str = "application/x-surp";

/// axum limits a body's size. This limits what it decodes to, which can be far more.
const LIMITS: Options = Options::new().max_alloc(16 << 20);

struct Surp<T>(T);

impl<T: DecodeOwned, S: Send + Sync> FromRequest<S> for Surp<T> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        if request.headers().get(CONTENT_TYPE).is_none_or(|given| given != MEDIA_TYPE) {
            return Err(StatusCode::UNSUPPORTED_MEDIA_TYPE.into_response());
        }
        let body =
            Bytes::from_request(request, state).await.map_err(IntoResponse::into_response)?;
        let refuse =
            |error: surp::Error| (StatusCode::BAD_REQUEST, error.to_string()).into_response();
        LIMITS.decode(&body).map(Self).map_err(refuse)
    }
}

impl<T: Encode> IntoResponse for Surp<T> {
    fn into_response(self) -> Response {
        match surp::encode(&self.0) {
            Ok(message) => ([(CONTENT_TYPE, MEDIA_TYPE)], message).into_response(),
            Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    }
}

#[derive(Encode, Decode)]
struct Basket {
    cents: Vec<u32>,
}

async fn total(Surp(basket): Surp<Basket>) -> Surp<u64> {
    Surp(basket.cents.into_iter().map(u64::from).sum())
}

fn client(url: &str) -> anyhow::Result<()> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let send = |body: &[u8]| agent.post(url).content_type(MEDIA_TYPE).send(body);

    let answer =
        send(&surp::encode(&Basket { cents: vec![150, 225] })?)?.body_mut().read_to_vec()?;
    let total: u64 = surp::decode(&answer)?;
    assert_eq!(total, 375);
    assert!(matches!(send(b"{}"), Err(ureq::Error::StatusCode(400))));
    println!("the total is {total} cents");
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}/total", listener.local_addr()?);
    tokio::spawn(
        axum::serve(listener, axum::Router::new().route("/total", post(total))).into_future(),
    );
    tokio::task::spawn_blocking(move || client(&url)).await?
}
