//! Settings for writing, and limits for both writing and reading.

use alloc::vec::Vec;
use core::fmt;

/// Settings and limits. Each of the crate's functions is also a method here.
///
/// A setting that changes bytes is recorded in the message, so a reader never has to match the
/// writer's options.
///
/// ```
/// let options = surp::Options::new().dedup(true).max_depth(512);
/// let bytes = options.to_vec(&["a long, repeated string"; 10])?;
///
/// assert!(bytes.len() < 40);
/// assert_eq!(surp::from_slice::<Vec<&str>>(&bytes)?.len(), 10);
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) dedup: Option<&'static Dedup>,
    pub(crate) compact_types: bool,
    pub(crate) sort_maps: bool,
    pub(crate) tag_unknown: bool,
    /// Whether name checks are passed over. Only a file that is read by ids alone sets this.
    pub(crate) ignores_names: bool,
    pub(crate) max_depth: usize,
    pub(crate) has_max_stack: bool,
    /// Whether `max_alloc` is the user's, and so counts the spare room in maps too.
    pub(crate) counts_overhead: bool,
    pub(crate) max_stack: usize,
    pub(crate) max_alloc: Option<usize>,
}

impl Options {
    /// The defaults, which the crate's free functions use.
    pub const fn new() -> Self {
        Self {
            dedup: None,
            compact_types: false,
            sort_maps: false,
            tag_unknown: false,
            ignores_names: false,
            max_depth: 256,
            has_max_stack: false,
            counts_overhead: false,
            max_stack: if cfg!(target_family = "wasm") { 256 << 10 } else { 1 << 20 },
            max_alloc: None,
        }
    }

    /// Asks serde types such as `IpAddr` and `Uuid` for their binary form instead of text. Off by
    /// default.
    ///
    /// Such types cannot then be read inside `flatten`, `untagged` or internally tagged types:
    /// serde buffers those, and its buffer always asks for the text form.
    pub const fn compact_types(mut self, enabled: bool) -> Self {
        self.compact_types = enabled;
        self
    }

    /// Writes the entries of every map in order of their keys, and in schema mode the items of every
    /// set too. Off by default, since it takes several times as long.
    ///
    /// **The promise.** Two values of one type give the same bytes if they differ only in the order
    /// of their maps and sets, at any depth and with keys of any type. That holds for the same call
    /// and options in one release of Surp, on any machine. Another release may give other bytes.
    ///
    /// - What counts is what is stored, and not `==`: `0.0` and `-0.0` differ.
    /// - serde shows a set as a list, so in self-describing mode use a `BTreeSet`.
    /// - A `BinaryHeap` is a list. `Unknown` fields, and maps given as `arrays`, stay as they are.
    /// - An `IndexMap` is sorted too, and so loses its order.
    /// - In schema mode a key's own conversion runs twice, and must give the same both times.
    ///
    /// Integer keys are in numeric order, and strings in that of their bytes.
    ///
    /// ```
    /// use std::collections::HashMap;
    ///
    /// let [first, second] = [(); 2].map(|()| HashMap::<u32, u32>::from_iter((0..50).zip(7..)));
    /// let options = surp::Options::new().sort_maps(true);
    ///
    /// assert_eq!(options.encode(&first)?, options.encode(&second)?);
    /// assert_eq!(options.to_vec(&first)?, options.to_vec(&second)?);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub const fn sort_maps(mut self, enabled: bool) -> Self {
        self.sort_maps = enabled;
        self
    }

    /// Decodes schema mode to a [`Value`](crate::Value) that
    /// [`Schema::encode`](crate::Schema::encode) can write back whole. Off by default.
    ///
    /// With no type to go by, a variant looks like an integer or a record, and would be written as
    /// one. This tags each such value in a field that the schema lacks:
    ///
    /// | Stored | Shows as |
    /// |---|---|
    /// | a variant, with its fields | `{variant: 2; 0: "a"}` |
    /// | an option around an option | `{option: []}` or `{option: [5]}` |
    /// | a packed struct | `{packed: {f32: [1.5]; u8: [7, 9]}}` |
    /// | a `#[surp(serde)]` field | `{serde: 5}` |
    ///
    /// ```
    /// let bytes = surp::encode(&(7, Err::<u8, _>("lost")))?;
    /// let old = surp::Schema::of::<(u8,)>();
    /// let value = surp::Options::new().tag_unknown(true).decode_with_schema(&old, &bytes)?;
    ///
    /// assert_eq!(surp::text::print(&value, 0), r#"{0: 7; 1: {variant: 1; 0: "lost"}}"#);
    /// assert_eq!(surp::decode::<(u8, Result<u8, &str>)>(&old.encode(&value)?)?, (7, Err("lost")));
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub const fn tag_unknown(mut self, enabled: bool) -> Self {
        self.tag_unknown = enabled;
        self
    }

    /// How many containers may nest, when writing, reading or skipping. The default is 256.
    ///
    /// Wrappers such as `Box` and `Option` do not count.
    pub const fn max_depth(mut self, containers: usize) -> Self {
        self.max_depth = containers;
        self
    }

    /// How many bytes of stack a call may use.
    ///
    /// This backs [`max_depth`](Self::max_depth), since one level of a type can need any amount of
    /// stack. On Linux, macOS and Windows a call never uses more than its thread has left, and that
    /// is the default. Elsewhere, and on a stack that the system does not know of, the default is
    /// 1 MiB, or 256 KiB in WebAssembly. A call that your code moves to a new stack, as `stacker`
    /// does, is no longer held to this limit.
    pub const fn max_stack(mut self, bytes: usize) -> Self {
        (self.max_stack, self.has_max_stack) = (bytes, true);
        self
    }

    /// How many bytes one message may decode to. The default is 64 MiB plus 4,096 times the
    /// message's size.
    ///
    /// This is an estimate: the size of each item, plus all text and bytes handed out, repeated
    /// strings and keys included. A limit set here also counts the spare room in maps and sets.
    /// What a type's own code allocates is not counted. A message from a reader is refused at once
    /// if it claims to be longer than a limit set here.
    pub const fn max_alloc(mut self, bytes: usize) -> Self {
        (self.max_alloc, self.counts_overhead) = (Some(bytes), true);
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

/// Where a string's bytes are in a message that is being written.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) len: usize,
}

/// The code that stores repeated strings once, for each mode. All values of this type are the same.
pub(crate) struct Dedup {
    #[cfg(feature = "derive")]
    pub(crate) in_column: fn(rows: &[&[u8]], start: usize, total: usize, out: &mut Vec<u8>),
    #[cfg(feature = "serde")]
    pub(crate) in_body: fn(body: &mut Vec<u8>, strings: &[Span], first_number: usize) -> Vec<u8>,
}

impl PartialEq for Dedup {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Dedup {}

impl fmt::Debug for Dedup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Dedup")
    }
}
