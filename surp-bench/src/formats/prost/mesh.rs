//! Messages for `mesh`.

use prost::Message;

use super::{ToMessage, messages};
use crate::datasets::mesh as data;

#[derive(PartialEq, Message)]
pub struct Mesh {
    #[prost(message, repeated, tag = 1)]
    triangles: Vec<Triangle>,
}

impl ToMessage for data::Mesh {
    type Message = Mesh;

    fn to_message(&self) -> Mesh {
        Mesh { triangles: messages(&self.triangles) }
    }
}

#[derive(PartialEq, Message)]
pub struct Triangle {
    #[prost(message, required, tag = 1)]
    v0: Vector3,
    #[prost(message, required)]
    v1: Vector3,
    #[prost(message, required)]
    v2: Vector3,
    #[prost(message, required)]
    normal: Vector3,
}

impl ToMessage for data::Triangle {
    type Message = Triangle;

    fn to_message(&self) -> Triangle {
        Triangle {
            v0: self.v0.to_message(),
            v1: self.v1.to_message(),
            v2: self.v2.to_message(),
            normal: self.normal.to_message(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Vector3 {
    #[prost(float, tag = 1)]
    x: f32,
    #[prost(float)]
    y: f32,
    #[prost(float)]
    z: f32,
}

impl ToMessage for data::Vector3 {
    type Message = Vector3;

    fn to_message(&self) -> Vector3 {
        Vector3 { x: self.x, y: self.y, z: self.z }
    }
}
