//! Access in the peers: rkyv after validation, and postcard for what rkyv cannot do in place.

#![allow(unsafe_code, reason = "in the expansion of `munge!`, the safe way into a sealed struct")]

use anyhow::Result;
use rkyv::munge::munge;
use rkyv::rancor::Failure;
use rkyv::seal::Seal;
use rkyv::util::AlignedVec;
use rkyv::vec::ArchivedVec;
use rkyv::{access, access_mut};

use super::{Builder, read, read_text, tasks, update};
use crate::datasets::log::{Address, ArchivedAddress, ArchivedLog, ArchivedLogs, Logs};
use crate::datasets::mesh::{ArchivedPackedMesh, PackedMesh, PackedVector3};
use crate::datasets::minecraft_savedata::{ArchivedGameType, ArchivedPlayers, Players};
use crate::datasets::mk48::{ArchivedUpdate, ArchivedUpdates, Updates};
use crate::datasets::one_record::{ArchivedRecord, Record};
use crate::formats::{Format, Postcard, Rkyv, Wire};
use crate::workloads::Operation::{ReadOne, ReadRows, UpdateOne, UpdateRows};

pub fn one_record(suite: Builder<Record>) -> Builder<Record> {
    suite
        .case(Rkyv::NAME, ReadOne, |record| {
            read_text::<Rkyv, _>(&*record, tasks::location, |wire| {
                Ok(&access::<ArchivedRecord, Failure>(wire)?.location)
            })
        })
        // rkyv cannot change the length of a string, so the peer here decodes and encodes again.
        .case(Postcard::NAME, UpdateOne, |record| {
            update::<Postcard, _, _>(&*record, tasks::rename_first_entry, |wire| {
                let mut record = postcard::from_bytes(wire)?;
                tasks::rename_first_entry(&mut record);
                Ok(postcard::to_extend(&record, Vec::with_capacity(wire.len()))?)
            })
        })
}

pub fn log(suite: Builder<Logs>) -> Builder<Logs> {
    suite
        .case(Rkyv::NAME, ReadOne, |logs| {
            let row = tasks::middle_row(&logs);
            read::<Rkyv, _, _>(&*logs, tasks::middle_code, move |wire| {
                Ok(access::<ArchivedLogs, Failure>(wire)?.logs[row].code.to_native())
            })
        })
        .case(Rkyv::NAME, UpdateOne, |logs| {
            let row = tasks::middle_row(&logs);
            update::<Rkyv, _, _>(&*logs, tasks::reset_middle_code, move |wire| {
                let mut copy = wire.keep();
                munge!(let ArchivedLog { mut code, .. } = log_rows(&mut copy)?.index(row));
                *code = tasks::NEW_CODE.into();
                Ok(copy)
            })
        })
        .case(Rkyv::NAME, ReadRows, |logs| {
            read::<Rkyv, _, _>(&*logs, tasks::sum_requests, sum_requests)
        })
        .case(Rkyv::NAME, UpdateRows, |logs| {
            update::<Rkyv, _, _>(&*logs, tasks::reset_requests, reset_requests)
        })
}

pub fn mesh(suite: Builder<PackedMesh>) -> Builder<PackedMesh> {
    suite.case(Rkyv::NAME, ReadRows, |mesh| {
        read::<Rkyv, _, _>(&*mesh, tasks::sum_normals, |wire| {
            let triangles = access::<ArchivedPackedMesh, Failure>(wire)?.triangles.iter();
            let normals = triangles.map(|triangle| PackedVector3 {
                x: triangle.normal.x.into(),
                y: triangle.normal.y.into(),
                z: triangle.normal.z.into(),
            });
            Ok(normals.map(tasks::vector_bits).sum())
        })
    })
}

pub fn minecraft_savedata(suite: Builder<Players>) -> Builder<Players> {
    suite.case(Rkyv::NAME, ReadRows, |save| {
        read::<Rkyv, _, _>(&*save, tasks::count_survivors, |wire| {
            let players = access::<ArchivedPlayers, Failure>(wire)?.players.iter();
            Ok(players
                .filter(|player| matches!(player.game_type, ArchivedGameType::Survival))
                .count())
        })
    })
}

pub fn mk48(suite: Builder<Updates>) -> Builder<Updates> {
    suite
        .case(Rkyv::NAME, ReadRows, |updates| {
            read::<Rkyv, _, _>(&*updates, tasks::sum_scores, |wire| {
                let updates = access::<ArchivedUpdates, Failure>(wire)?.updates.iter();
                Ok(updates.map(|update| u64::from(update.score.to_native())).sum())
            })
        })
        .case(Rkyv::NAME, UpdateRows, |updates| {
            update::<Rkyv, _, _>(&*updates, tasks::double_scores, double_scores)
        })
}

fn sum_requests(wire: &[u8]) -> Result<u64> {
    let request = |log: &ArchivedLog| {
        let ArchivedAddress { x0, x1, x2, x3 } = log.address;
        tasks::address_number(Address { x0, x1, x2, x3 })
            + u64::from(log.code.to_native())
            + log.size.to_native()
    };
    Ok(access::<ArchivedLogs, Failure>(wire)?.logs.iter().map(request).sum())
}

fn log_rows(wire: &mut [u8]) -> Result<Seal<'_, [ArchivedLog]>> {
    munge!(let ArchivedLogs { logs } = access_mut::<ArchivedLogs, Failure>(wire)?);
    Ok(ArchivedVec::as_slice_seal(logs))
}

fn reset_requests(wire: &[u8]) -> Result<AlignedVec> {
    let mut copy = wire.keep();
    let mut rows = log_rows(&mut copy)?;
    for row in 0..rows.len() {
        munge!(let ArchivedLog { address, mut code, mut size, .. } = rows.as_mut().index(row));
        munge!(let ArchivedAddress { mut x0, mut x1, mut x2, mut x3 } = address);
        (*x0, *x1, *x2, *x3) = (0, 0, 0, 0);
        (*code, *size) = (tasks::NEW_CODE.into(), 0.into());
    }
    Ok(copy)
}

fn double_scores(wire: &[u8]) -> Result<AlignedVec> {
    let mut copy = wire.keep();
    munge!(let ArchivedUpdates { updates } = access_mut::<ArchivedUpdates, Failure>(&mut copy)?);
    let mut rows = ArchivedVec::as_slice_seal(updates);
    for row in 0..rows.len() {
        munge!(let ArchivedUpdate { mut score, .. } = rows.as_mut().index(row));
        *score *= 2;
    }
    Ok(copy)
}
