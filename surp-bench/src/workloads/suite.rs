//! One dataset with its cases, and the builder that pairs a type with formats.

use std::cell::LazyCell;
use std::rc::Rc;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Operation;
use crate::formats::{
    Bincode, Bitcode, Ciborium, Codec, Encodes, FlatMessage, FlatVector, Postcard, Prost, Rkyv,
    RmpNamed, RmpUnnamed, SerdeJson, Surp, SurpDedup, SurpSchema, SurpSchemaDedup, ToMessage,
    Wincode,
};
use crate::job::{Direction, Job};

/// A dataset and everything that is measured on it.
pub struct Suite {
    /// The dataset's name.
    pub name: String,
    /// One case for each format and operation.
    pub cases: Vec<Case>,
    fingerprint: LazyCell<Fingerprint, Box<dyn FnOnce() -> Fingerprint>>,
}

impl Suite {
    /// Identifies the data, generating it if need be.
    pub fn fingerprint(&self) -> &Fingerprint {
        &self.fingerprint
    }

    /// Prepares one case.
    pub fn job(&self, format: &str, operation: Operation) -> Result<Job> {
        let describe = || format!("{operation} of {} with {format}", self.name);
        let case =
            self.cases.iter().find(|case| case.format == format && case.operation == operation);
        (case.with_context(|| format!("there is no {}", describe()))?.prepare)()
            .with_context(describe)
    }
}

/// One operation in one format.
pub struct Case {
    /// The format's name.
    pub format: &'static str,
    /// What the format does.
    pub operation: Operation,
    prepare: Box<dyn Fn() -> Result<Job>>,
}

/// A dataset as MessagePack with names, which depends on neither Surp nor the platform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The digest, in hexadecimal.
    pub sha256: String,
    /// The size by which every format's throughput is reckoned. Its own size would reward bulk.
    pub reference_size: usize,
}

impl Fingerprint {
    fn of(message: &[u8]) -> Self {
        Self {
            sha256: Sha256::digest(message).iter().map(|byte| format!("{byte:02x}")).collect(),
            reference_size: message.len(),
        }
    }
}

/// Data that is generated on first use and then shared by its cases.
type Lazy<T> = Rc<LazyCell<Rc<T>, Box<dyn FnOnce() -> Rc<T>>>>;

pub struct Builder<T> {
    name: String,
    data: Lazy<T>,
    cases: Vec<Case>,
}

impl<T: PartialEq + 'static> Builder<T> {
    pub fn new(name: &str, generate: impl FnOnce() -> T + 'static) -> Self {
        Self {
            name: name.to_owned(),
            data: Rc::new(LazyCell::new(Box::new(|| Rc::new(generate())))),
            cases: Vec::new(),
        }
    }

    /// Starts a suite for the same data as a dynamic tree.
    pub fn tree<U: PartialEq + 'static>(&self, convert: fn(&T) -> U) -> Builder<U> {
        let data = Rc::clone(&self.data);
        Builder::new(&format!("{}_tree", self.name), move || convert(&data))
    }

    pub fn case(
        mut self,
        format: &'static str,
        operation: Operation,
        prepare: impl Fn(Rc<T>) -> Result<Job> + 'static,
    ) -> Self {
        let data = Rc::clone(&self.data);
        let prepare = Box::new(move || prepare(Rc::clone(&data)));
        self.cases.push(Case { format, operation, prepare });
        self
    }

    /// Adds the cases that are defined in another module.
    pub fn with(self, add: fn(Self) -> Self) -> Self {
        add(self)
    }

    /// Adds encode, decode and round trip.
    pub fn format<F: Codec<T>>(self) -> Self {
        self.directions(F::NAME, Job::coding::<F, T>)
    }

    fn directions(self, format: &'static str, job: fn(Rc<T>, Direction) -> Result<Job>) -> Self {
        self.case(format, Operation::Encode, move |value| job(value, Direction::Encode))
            .case(format, Operation::Decode, move |value| job(value, Direction::Decode))
            .case(format, Operation::RoundTrip, move |value| job(value, Direction::RoundTrip))
    }

    /// Adds a format that needs the data in a type of its own.
    pub fn converted<F: Codec<U>, U: PartialEq + 'static>(mut self, convert: fn(&T) -> U) -> Self {
        let data = Rc::clone(&self.data);
        let converted = Builder::new(&self.name, move || convert(&data));
        self.cases.extend(converted.format::<F>().cases);
        self
    }

    pub fn prost(self) -> Self
    where
        T: ToMessage,
    {
        self.converted::<Prost, _>(T::to_message)
    }

    pub fn flat_vector(self) -> Self
    where
        T: FlatVector,
    {
        self.converted::<FlatMessage, _>(T::wrapped)
    }

    /// The binary formats that can be read without knowing the type.
    pub fn self_describing(self) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        self.format::<Surp>().format::<SurpDedup>().format::<RmpNamed>().format::<Ciborium>()
    }

    pub fn serde_formats(self) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        self.self_describing().format::<SerdeJson>().format::<RmpUnnamed>().format::<Postcard>()
    }

    /// The formats whose own derive takes any dataset.
    pub fn own_derives(self) -> Self
    where
        SurpSchema: Codec<T>,
        SurpSchemaDedup: Codec<T>,
        Bincode: Codec<T>,
        Wincode: Codec<T>,
        Rkyv: Codec<T>,
    {
        self.format::<SurpSchema>()
            .format::<SurpSchemaDedup>()
            .format::<Bincode>()
            .format::<Wincode>()
            .format::<Rkyv>()
    }

    pub fn every_format(self) -> Self
    where
        T: Serialize + DeserializeOwned,
        SurpSchema: Codec<T>,
        SurpSchemaDedup: Codec<T>,
        Bincode: Codec<T>,
        Wincode: Codec<T>,
        Rkyv: Codec<T>,
        Bitcode: Codec<T>,
    {
        self.serde_formats().own_derives().format::<Bitcode>()
    }

    pub fn build(self) -> Suite
    where
        T: Serialize,
    {
        let Self { name, data, cases } = self;
        let fingerprint = move || {
            let mut format = RmpNamed::default();
            Fingerprint::of(format.encode(&***data).expect("MessagePack holds any dataset"))
        };
        Suite { name, cases, fingerprint: LazyCell::new(Box::new(fingerprint)) }
    }
}
