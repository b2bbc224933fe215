//! Nested events, like those of a code host's web API.

use super::rng::Rng;

derive_formats! {
    /// Something that happened in a repository.
    pub struct Event {
        pub id: u64,
        #[serde(rename = "type")]
        pub kind: String,
        pub repo: String,
        pub actor: Actor,
        pub payload: Payload,
        pub public: bool,
        pub created_at: String,
    }

    /// Who did it.
    pub struct Actor {
        pub login: String,
        pub id: u64,
    }

    /// What they wrote.
    pub struct Payload {
        pub action: String,
        pub number: u64,
        pub title: String,
        pub body: String,
        pub labels: Vec<String>,
    }
}

const KINDS: &[&str] = &[
    "push",
    "pull_request",
    "issue",
    "comment",
    "review",
    "deployment",
    "release",
    "fork",
    "star",
    "watch",
];
const REPOS: &[&str] = &[
    "rust-lang/rust",
    "tokio-rs/tokio",
    "serde-rs/serde",
    "tubox-labs/surp",
    "hyperium/hyper",
    "actix/actix-web",
    "diesel-rs/diesel",
];

/// Generates `records` events.
pub fn generate(records: usize) -> Vec<Event> {
    let mut rng = Rng::new(0xC005_0005);
    (0..records as u64).map(|i| event(&mut rng, 1_000_000 + i)).collect()
}

fn event(rng: &mut Rng, id: u64) -> Event {
    let kind = rng.word(KINDS);
    let repo = rng.pick(REPOS);
    Event {
        id,
        kind,
        repo: repo.to_owned(),
        actor: Actor { login: rng.letters(10), id: rng.below(100_000) },
        payload: Payload {
            action: "created".to_owned(),
            number: rng.below(10_000),
            title: format!("Fix {} in {repo}", rng.letters(12)),
            body: {
                let len = 50 + rng.index(200);
                rng.letters(len)
            },
            labels: rng.list(0..4, |rng| rng.letters(8)),
        },
        public: true,
        created_at: format!(
            "2026-02-{:02}T{:02}:{:02}:{:02}Z",
            1 + rng.below(28),
            rng.below(24),
            rng.below(60),
            rng.below(60),
        ),
    }
}
