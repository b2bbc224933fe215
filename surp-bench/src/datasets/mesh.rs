//! A triangle mesh: nothing but floats, in a plain and a packed form.
//!
//! The structs are `repr(C)` because that lets wincode copy them in bulk.

use super::rng::Rng;

derive_formats! {
    /// The whole mesh.
    pub struct Mesh {
        pub triangles: Vec<Triangle>,
    }

    /// Three corners and a normal.
    #[derive(Copy)]
    #[repr(C)]
    pub struct Triangle {
        pub v0: Vector3,
        pub v1: Vector3,
        pub v2: Vector3,
        pub normal: Vector3,
    }

    /// A point or a direction.
    #[derive(Copy, Default)]
    #[repr(C)]
    pub struct Vector3 {
        pub x: f32,
        pub y: f32,
        pub z: f32,
    }

    /// [`Mesh`], which Surp's schema mode stores row by row.
    pub struct PackedMesh {
        pub triangles: Vec<PackedTriangle>,
    }

    /// [`Triangle`] with a frozen layout.
    #[derive(Copy)]
    #[cfg_attr(feature = "harness", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[surp(packed)]
    pub struct PackedTriangle {
        pub v0: PackedVector3,
        pub v1: PackedVector3,
        pub v2: PackedVector3,
        pub normal: PackedVector3,
    }

    /// [`Vector3`] with a frozen layout.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "harness", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[surp(packed)]
    pub struct PackedVector3 {
        pub x: f32,
        pub y: f32,
        pub z: f32,
    }
}

/// Generates a mesh of `records` triangles.
pub fn generate(records: usize) -> Mesh {
    let triangles = Rng::new(0xC005_0102).repeat(records, |rng| {
        let [v0, v1, v2, normal] =
            rng.array(|rng| Vector3 { x: rng.f32(), y: rng.f32(), z: rng.f32() });
        Triangle { v0, v1, v2, normal }
    });
    Mesh { triangles }
}

/// Generates the same triangles as [`generate`], packed.
pub fn generate_packed(records: usize) -> PackedMesh {
    let pack = |Vector3 { x, y, z }| PackedVector3 { x, y, z };
    let triangles = generate(records).triangles.into_iter().map(|triangle| PackedTriangle {
        v0: pack(triangle.v0),
        v1: pack(triangle.v1),
        v2: pack(triangle.v2),
        normal: pack(triangle.normal),
    });
    PackedMesh { triangles: triangles.collect() }
}
