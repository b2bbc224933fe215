//! A naval game's network updates: small numbers, flags and short lists.

use super::rng::Rng;

derive_formats! {
    /// A stream of updates.
    pub struct Updates {
        pub updates: Vec<Update>,
    }

    /// What one player sees in one tick.
    pub struct Update {
        pub contacts: Vec<Contact>,
        pub score: u32,
        pub world_radius: f32,
        pub terrain_updates: Vec<TerrainUpdate>,
    }

    /// A vessel in range.
    pub struct Contact {
        pub damage: u8,
        pub entity_id: u32,
        pub entity_type: Option<EntityType>,
        pub guidance: Guidance,
        pub player_id: Option<u16>,
        pub reloads: Vec<bool>,
        pub transform: Transform,
        pub turret_angles: Vec<u16>,
    }

    /// A class of vessel.
    #[derive(Copy)]
    pub enum EntityType {
        HeavyCruiser,
        Corvette,
        Battleship,
        Ironclad,
        Pt,
        Brig,
        Frigate,
        Tug,
        Uboat,
        Junk,
    }

    /// Where a vessel is steering.
    pub struct Guidance {
        pub angle: u16,
        pub submerge: bool,
        pub velocity: i16,
    }

    /// Where a vessel is.
    pub struct Transform {
        pub altitude: i8,
        pub angle: u16,
        pub position: (f32, f32),
        pub velocity: i16,
    }

    /// A changed piece of the map. As in the original, serde sees `data` as a plain sequence.
    pub struct TerrainUpdate {
        pub chunk_id: (i8, i8),
        pub data: Vec<u8>,
    }
}

/// Each class with its relative frequency, its turrets and its weapons.
const CLASSES: [(EntityType, usize, usize, usize); 10] = [
    (EntityType::HeavyCruiser, 214, 1, 20),
    (EntityType::Corvette, 52, 4, 10),
    (EntityType::Battleship, 97, 4, 16),
    (EntityType::Ironclad, 146, 4, 18),
    (EntityType::Pt, 1316, 0, 2),
    (EntityType::Brig, 155, 3, 28),
    (EntityType::Frigate, 83, 1, 15),
    (EntityType::Tug, 725, 2, 6),
    (EntityType::Uboat, 406, 0, 14),
    (EntityType::Junk, 1292, 3, 11),
];

#[derive(Clone, Copy)]
struct Vessel {
    class: EntityType,
    turrets: usize,
    weapons: usize,
}

/// Generates `records` updates.
pub fn generate(records: usize) -> Updates {
    let fleet: Vec<_> = CLASSES
        .into_iter()
        .flat_map(|(class, frequency, turrets, weapons)| {
            vec![Vessel { class, turrets, weapons }; frequency]
        })
        .collect();
    Updates { updates: Rng::new(0xC005_0104).repeat(records, |rng| update(rng, &fleet)) }
}

fn update(rng: &mut Rng, fleet: &[Vessel]) -> Update {
    let players = 200 + rng.below(200);
    let world_radius = (15_000.0 * players as f32).sqrt() + rng.f32() * 100.0 - 50.0;
    let chunks = (world_radius / 1600.0).ceil() as i64;
    let skill = rng.f32();
    Update {
        contacts: rng.list(20..40, |rng| contact(rng, fleet, players)),
        // Not `powi`, whose rounding differs between platforms.
        score: (5000.0 * skill * skill * skill * skill) as u32 + rng.below(50) as u32,
        world_radius,
        terrain_updates: rng.list(3..10, |rng| {
            let lengths = if rng.chance(0.02) { 900..1100 } else { 3..9 };
            TerrainUpdate {
                chunk_id: rng.array(|rng| rng.range(-chunks..chunks) as i8).into(),
                data: rng.list(lengths, |rng| rng.u32() as u8),
            }
        }),
    }
}

fn contact(rng: &mut Rng, fleet: &[Vessel], players: u64) -> Contact {
    let vessel = rng.pick(fleet);
    let visible = rng.chance(0.7);
    let (turrets, weapons) = if visible { (vessel.turrets, vessel.weapons) } else { (0, 0) };
    let dives = |rng: &mut Rng| vessel.class == EntityType::Uboat && rng.chance(0.9);
    let readiness = rng.f64();
    let aim = rng.u32() as u16;
    Contact {
        damage: if visible && rng.chance(0.6) { 0 } else { rng.below(200) as u8 },
        entity_id: rng.below(20 * players) as u32,
        entity_type: visible.then_some(vessel.class),
        guidance: Guidance { angle: rng.u32() as u16, submerge: dives(rng), velocity: speed(rng) },
        player_id: visible.then(|| rng.below(players) as u16),
        reloads: rng.repeat(weapons, |rng| rng.chance(readiness)),
        transform: Transform {
            altitude: if dives(rng) { rng.range(-120..-35) as i8 } else { 0 },
            angle: rng.u32() as u16,
            position: rng.array(|rng| rng.f32() * 1500.0 - 750.0).into(),
            velocity: speed(rng),
        },
        turret_angles: rng.repeat(turrets, |rng| {
            if rng.chance(0.75) {
                aim.wrapping_add_signed(rng.range(-200..200) as i16)
            } else {
                rng.u32() as u16
            }
        }),
    }
}

fn speed(rng: &mut Rng) -> i16 {
    match rng.below(10) {
        0 => 0,
        1 => rng.range(-225..-35) as i16,
        _ => rng.range(140..900) as i16,
    }
}
