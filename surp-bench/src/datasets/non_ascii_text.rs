//! Held out: chat messages whose characters take one to four bytes of UTF-8.

use super::rng::Rng;

derive_formats! {
    /// One chat message.
    pub struct Post {
        pub language: String,
        pub author: String,
        pub text: String,
    }
}

const VOCABULARIES: &[(&str, &[&str])] = &[
    ("de", &["Grüße", "schön", "Straße", "für", "morgen", "und", "Bücher"]),
    ("el", &["καλημέρα", "θάλασσα", "και", "φίλος", "αύριο", "βιβλίο"]),
    ("hi", &["नमस्ते", "किताब", "और", "समुद्र", "दोस्त", "कल"]),
    ("ja", &["こんにちは", "海", "明日", "友達", "ありがとう", "図書館"]),
    ("uk", &["привіт", "море", "завтра", "і", "книжка", "дякую"]),
    ("und", &["🙂", "🌊🌊", "📚", "ok", "🎉🎉🎉", "👍"]),
];

/// Generates `records` messages.
pub fn generate(records: usize) -> Vec<Post> {
    Rng::new(0xC005_0302).repeat(records, |rng| {
        let (language, words) = rng.pick(VOCABULARIES);
        Post {
            language: language.to_owned(),
            author: format!("{}{}", rng.pick(words), rng.below(1000)),
            text: rng.list(1..20, |rng| rng.pick(words)).join(" "),
        }
    })
}
