//! Messages for `mk48`. An enum is an `int32` on the wire.

use prost::Message;

use super::minecraft_savedata::Pair;
use super::{ToMessage, messages};
use crate::datasets::mk48 as data;

#[derive(PartialEq, Message)]
pub struct Updates {
    #[prost(message, repeated, tag = 1)]
    updates: Vec<Update>,
}

impl ToMessage for data::Updates {
    type Message = Updates;

    fn to_message(&self) -> Updates {
        Updates { updates: messages(&self.updates) }
    }
}

#[derive(PartialEq, Message)]
pub struct Update {
    #[prost(message, repeated, tag = 1)]
    contacts: Vec<Contact>,
    #[prost(uint32)]
    score: u32,
    #[prost(float)]
    world_radius: f32,
    #[prost(message, repeated)]
    terrain_updates: Vec<TerrainUpdate>,
}

impl ToMessage for data::Update {
    type Message = Update;

    fn to_message(&self) -> Update {
        Update {
            contacts: messages(&self.contacts),
            score: self.score,
            world_radius: self.world_radius,
            terrain_updates: messages(&self.terrain_updates),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Contact {
    #[prost(uint32, tag = 1)]
    damage: u32,
    #[prost(uint32)]
    entity_id: u32,
    #[prost(int32, optional)]
    entity_type: Option<i32>,
    #[prost(message, required)]
    guidance: Guidance,
    #[prost(uint32, optional)]
    player_id: Option<u32>,
    #[prost(bool, repeated)]
    reloads: Vec<bool>,
    #[prost(message, required)]
    transform: Transform,
    #[prost(uint32, repeated)]
    turret_angles: Vec<u32>,
}

impl ToMessage for data::Contact {
    type Message = Contact;

    fn to_message(&self) -> Contact {
        Contact {
            damage: self.damage.into(),
            entity_id: self.entity_id,
            entity_type: self.entity_type.map(|class| class as i32),
            guidance: self.guidance.to_message(),
            player_id: self.player_id.map(u32::from),
            reloads: self.reloads.clone(),
            transform: self.transform.to_message(),
            turret_angles: self.turret_angles.iter().copied().map(u32::from).collect(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Guidance {
    #[prost(uint32, tag = 1)]
    angle: u32,
    #[prost(bool)]
    submerge: bool,
    #[prost(sint32)]
    velocity: i32,
}

impl ToMessage for data::Guidance {
    type Message = Guidance;

    fn to_message(&self) -> Guidance {
        Guidance {
            angle: self.angle.into(),
            submerge: self.submerge,
            velocity: self.velocity.into(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Transform {
    #[prost(sint32, tag = 1)]
    altitude: i32,
    #[prost(uint32)]
    angle: u32,
    #[prost(message, required)]
    position: Pair,
    #[prost(sint32)]
    velocity: i32,
}

impl ToMessage for data::Transform {
    type Message = Transform;

    fn to_message(&self) -> Transform {
        Transform {
            altitude: self.altitude.into(),
            angle: self.angle.into(),
            position: self.position.to_message(),
            velocity: self.velocity.into(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct TerrainUpdate {
    #[prost(message, required, tag = 1)]
    chunk_id: ChunkId,
    #[prost(bytes = "vec")]
    data: Vec<u8>,
}

impl ToMessage for data::TerrainUpdate {
    type Message = TerrainUpdate;

    fn to_message(&self) -> TerrainUpdate {
        TerrainUpdate { chunk_id: self.chunk_id.to_message(), data: self.data.clone() }
    }
}

#[derive(PartialEq, Message)]
pub struct ChunkId {
    #[prost(sint32, tag = 1)]
    x: i32,
    #[prost(sint32)]
    y: i32,
}

impl ToMessage for (i8, i8) {
    type Message = ChunkId;

    fn to_message(&self) -> ChunkId {
        ChunkId { x: self.0.into(), y: self.1.into() }
    }
}
