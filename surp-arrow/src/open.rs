//! Learns the columns of some files.

use std::fs::{self, File};
use std::io;
use std::sync::Arc;

use arrow_schema::{Fields, Schema};
use surp::file::Reader;
use surp::schema::Renamer;

use crate::scan::{Blocks, Dataset, Identity, Source};
use crate::stored::Stored;
use crate::typed::{Choices, Plan, Survey, Versions};
use crate::types::VALUE;
use crate::unify::{check_found, merge_fields};
use crate::untyped::Shape;
use crate::{Options, Part, Result};

/// Called between steps. Its error ends the opening.
type GoOn<'a> = &'a mut dyn FnMut() -> io::Result<()>;

pub(crate) fn open(
    parts: impl IntoIterator<Item = Part>,
    options: &Options,
    go_on: GoOn<'_>,
) -> Result<Dataset> {
    let (mut sources, mut headings, mut is_whole) = (Vec::new(), Vec::new(), true);
    for part in parts {
        go_on()?;
        let (source, heading) = look_at(&part, options).map_err(|it| it.in_file(&part.path))?;
        sources.push(source);
        headings.push(heading);
        is_whole &= part.schemas.is_none();
    }
    plan(&mut sources, &headings, options, &Survey::default())?;
    if let Some(survey) = survey(&sources, options, go_on)? {
        plan(&mut sources, &headings, options, &survey)?;
    }

    let (schema, is_one_value) = match &options.schema {
        Some(schema) => {
            // Another part of the table may have the columns that these lack.
            if is_whole {
                find_columns(schema.fields(), &sources, options, go_on)?;
            }
            (schema.clone(), if may_be_one_value(schema.fields()) { None } else { Some(false) })
        }
        None => {
            let shape = infer(&sources, options, go_on, |_| false)?;
            (common_schema(shape.as_ref(), &sources)?.into(), shape.map(|it| !it.is_record()))
        }
    };
    Ok(Dataset { sources: sources.into(), schema, is_one_value, options: options.clone() })
}

/// What a file says of its records.
#[derive(Default, PartialEq)]
struct Heading {
    schemas: Vec<String>,
    metadata: Option<Vec<u8>>,
}

fn look_at(part: &Part, options: &Options) -> Result<(Source, Heading)> {
    // Opening a pipe could block, and no range of one can be read.
    let metadata = fs::metadata(&part.path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a plain file").into());
    }
    let (file_len, identity) = (metadata.len(), Identity::of(&metadata));
    let (path, bytes) =
        (part.path.as_path().into(), part.bytes.start..part.bytes.end.min(file_len));
    let source = Source { path, bytes, file_len, identity, plan: None };

    let file = File::open(&part.path)?;
    let heading = Reader::metadata(&file, options.config).and_then(|metadata| {
        let schemas =
            part.schemas.clone().map_or_else(|| Reader::schemas(&file, options.config), Ok)?;
        Ok(Heading { schemas, metadata })
    });
    match heading {
        Ok(heading) => Ok((source, heading)),
        // Its writer may not have come as far as the header.
        Err(error) => {
            source.excuse(error, options.allows_unfinished)?;
            Ok((Source { bytes: 0..0, file_len: 0, ..source }, Heading::default()))
        }
    }
}

/// Gives a plan to each source that has schemas. The last is taken for the newest.
fn plan(
    sources: &mut [Source],
    headings: &[Heading],
    options: &Options,
    survey: &Survey,
) -> Result<()> {
    let given = options.schema.as_ref().map(|schema| schema.fields());
    let choices = Choices { time_unit: options.time_unit, given, survey };
    let (mut renamer, mut previous) = (Renamer::new(), None::<(&Heading, Arc<Plan>)>);
    let mut plan_for = |heading: &Heading| -> Result<_> {
        let versions = Versions::new(&heading.schemas, &mut renamer)?;
        let stored = heading.metadata.as_deref().map(Stored::decode).transpose()?.flatten();
        Plan::new(versions, stored, choices).map(Arc::new)
    };
    for (source, heading) in sources.iter_mut().zip(headings).rev() {
        if heading.schemas.is_empty() {
            continue;
        }
        let plan = match previous {
            Some((known, plan)) if known == heading => plan,
            _ => plan_for(heading).map_err(|error| error.in_file(&source.path))?,
        };
        source.plan = Some(plan.clone());
        previous = Some((heading, plan));
    }
    Ok(())
}

/// `None` if no plan depends on it.
fn survey(sources: &[Source], options: &Options, go_on: GoOn<'_>) -> Result<Option<Survey>> {
    let mut survey = None::<Survey>;
    for source in sources {
        let Some(plan) = source.plan.as_ref().filter(|plan| plan.needs_survey()) else { continue };
        let survey = survey.get_or_insert_default();
        let mut blocks = Blocks::open(source, 0..source.file_len, options)?;
        // Damage is reported when the records are read, after those that come before it.
        while let Ok(Some(())) = blocks.next(|block| plan.survey(block, survey)) {
            go_on()?;
        }
    }
    Ok(survey)
}

/// What the self-describing records look like, if there are any. It may stop once it has `enough`.
fn infer(
    sources: &[Source],
    options: &Options,
    go_on: GoOn<'_>,
    enough: impl Fn(&Shape) -> bool,
) -> Result<Option<Shape>> {
    let mut shape = None::<Shape>;
    for source in sources.iter().filter(|source| source.plan.is_none() && source.file_len > 0) {
        let mut blocks = Blocks::open(source, 0..source.file_len, options)?;
        while let Some(()) = blocks.next(|block| shape.get_or_insert_default().take_in(block))? {
            if shape.as_ref().is_some_and(&enough) {
                return Ok(shape);
            }
            go_on()?;
        }
    }
    Ok(shape)
}

fn may_be_one_value(given: &Fields) -> bool {
    given.iter().map(|field| field.name()).eq([VALUE])
}

/// Refuses a given column that no file has.
fn find_columns(
    given: &Fields,
    sources: &[Source],
    options: &Options,
    go_on: GoOn<'_>,
) -> Result<()> {
    let mut plans = Vec::from_iter(sources.iter().filter_map(|source| source.plan.as_ref()));
    plans.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let typed = Vec::from_iter(plans.iter().map(|plan| plan.own_columns()));
    let check = |shape: Option<&Shape>| match shape {
        // Such records are taken whole, or have too many keys to keep count of.
        Some(shape) if may_be_one_value(given) || !shape.is_record() => Ok(()),
        None if typed.is_empty() => Ok(()),
        _ => check_found(
            given,
            &Vec::from_iter(typed.iter().cloned().chain(shape.map(Shape::columns))),
        ),
    };
    check(infer(sources, options, go_on, |shape| check(Some(shape)).is_ok())?.as_ref())
}

/// Where files differ in a key of their metadata, the first one counts.
fn common_schema(shape: Option<&Shape>, sources: &[Source]) -> Result<Schema> {
    let (mut common, mut schema) = (shape.map(Shape::columns), Schema::empty());
    for source in sources {
        let Some(plan) = &source.plan else { continue };
        let columns = plan.columns();
        let merged = merge_fields(common.as_ref().unwrap_or(&columns), &columns);
        common = Some(merged.map_err(|error| error.in_file(&source.path))?);
        for (key, value) in plan.stored.iter().flat_map(|stored| stored.schema.metadata()) {
            if !schema.metadata.contains_key(key) {
                schema.metadata.insert(key.clone(), value.clone());
            }
        }
    }
    Ok(Schema { fields: common.unwrap_or_default(), ..schema })
}
