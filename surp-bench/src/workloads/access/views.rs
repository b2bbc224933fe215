//! Access through typed views, in Surp's schema mode.

use anyhow::Result;

use super::{Builder, read, read_text, tasks, update};
use crate::datasets::log::{Address, Logs};
use crate::datasets::mesh::PackedMesh;
use crate::datasets::minecraft_savedata::{GameType, Players};
use crate::datasets::mk48::Updates;
use crate::datasets::one_record::Record;
use crate::formats::{Format, SurpSchema};
use crate::workloads::Operation::{ReadOne, ReadRows, UpdateOne, UpdateRows};

const NAME: &str = SurpSchema::NAME;

pub fn one_record(suite: Builder<Record>) -> Builder<Record> {
    suite
        .case(NAME, ReadOne, |record| {
            read_text::<SurpSchema, _>(&*record, tasks::location, |wire| {
                Ok(surp::view::<Record>(wire)?.location()?)
            })
        })
        .case(NAME, UpdateOne, |record| {
            update::<SurpSchema, _, _>(&*record, tasks::rename_first_entry, |wire| {
                let mut copy = wire.to_vec();
                surp::edit::<Record>(&mut copy)
                    .set(|record| record.list().at(0).name(), tasks::NEW_NAME)?;
                Ok(copy)
            })
        })
}

pub fn log(suite: Builder<Logs>) -> Builder<Logs> {
    suite
        .case(NAME, ReadOne, |logs| {
            let row = tasks::middle_row(&logs);
            read::<SurpSchema, _, _>(&*logs, tasks::middle_code, move |wire| {
                Ok(surp::view::<Logs>(wire)?.logs()?.get(row)?.code()?)
            })
        })
        .case(NAME, UpdateOne, |logs| {
            let row = tasks::middle_row(&logs);
            update::<SurpSchema, _, _>(&*logs, tasks::reset_middle_code, move |wire| {
                let mut copy = wire.to_vec();
                surp::edit::<Logs>(&mut copy)
                    .set(|all| all.logs().at(row).code(), &tasks::NEW_CODE)?;
                Ok(copy)
            })
        })
        .case(NAME, ReadRows, |logs| {
            read::<SurpSchema, _, _>(&*logs, tasks::sum_requests, sum_requests)
        })
        .case(NAME, UpdateRows, |logs| {
            update::<SurpSchema, _, _>(&*logs, tasks::reset_requests, reset_requests)
        })
}

pub fn mesh(suite: Builder<PackedMesh>) -> Builder<PackedMesh> {
    suite.case(NAME, ReadRows, |mesh| {
        read::<SurpSchema, _, _>(&*mesh, tasks::sum_normals, |wire| {
            let triangles = surp::view::<PackedMesh>(wire)?.triangles()?;
            sum(triangles.column(|triangle| triangle), |triangle| {
                tasks::vector_bits(triangle.normal)
            })
        })
    })
}

pub fn minecraft_savedata(suite: Builder<Players>) -> Builder<Players> {
    suite.case(NAME, ReadRows, |save| {
        read::<SurpSchema, _, _>(&*save, tasks::count_survivors, |wire| {
            let players = surp::view::<Players>(wire)?.players()?;
            let survivors = sum(players.column(|player| player.game_type()), |game_type| {
                u64::from(game_type == GameType::Survival)
            })?;
            Ok(survivors as usize)
        })
    })
}

pub fn mk48(suite: Builder<Updates>) -> Builder<Updates> {
    suite
        .case(NAME, ReadRows, |updates| {
            read::<SurpSchema, _, _>(&*updates, tasks::sum_scores, |wire| {
                let updates = surp::view::<Updates>(wire)?.updates()?;
                sum(updates.column(|update| update.score()), u64::from)
            })
        })
        .case(NAME, UpdateRows, |updates| {
            update::<SurpSchema, _, _>(&*updates, tasks::double_scores, |wire| {
                let mut copy = wire.to_vec();
                surp::edit::<Updates>(&mut copy).update_each(
                    |all| all.updates(),
                    |update| update.score(),
                    |score| 2 * score,
                )?;
                Ok(copy)
            })
        })
}

fn sum_requests(wire: &[u8]) -> Result<u64> {
    let logs = surp::view::<Logs>(wire)?.logs()?;
    Ok(sum(logs.column(|log| log.address()), tasks::address_number)?
        + sum(logs.column(|log| log.code()), u64::from)?
        + sum(logs.column(|log| log.size()), |size| size)?)
}

fn reset_requests(wire: &[u8]) -> Result<Vec<u8>> {
    let mut copy = wire.to_vec();
    surp::edit::<Logs>(&mut copy).update_each(
        |all| all.logs(),
        |log| log.address(),
        |_| Address::default(),
    )?;
    surp::edit::<Logs>(&mut copy).update_each(
        |all| all.logs(),
        |log| log.code(),
        |_| tasks::NEW_CODE,
    )?;
    surp::edit::<Logs>(&mut copy).update_each(|all| all.logs(), |log| log.size(), |_| 0)?;
    Ok(copy)
}

fn sum<T>(column: impl Iterator<Item = surp::Result<T>>, number: impl Fn(T) -> u64) -> Result<u64> {
    Ok(column.map(|item| item.map(&number)).sum::<surp::Result<u64>>()?)
}
