//! Messages for `minecraft_savedata`. An enum is an `int32` on the wire.

use prost::Message;

use super::{ToMessage, messages};
use crate::datasets::minecraft_savedata as data;

#[derive(PartialEq, Message)]
pub struct Players {
    #[prost(message, repeated, tag = 1)]
    players: Vec<Player>,
}

impl ToMessage for data::Players {
    type Message = Players;

    fn to_message(&self) -> Players {
        Players { players: messages(&self.players) }
    }
}

#[derive(PartialEq, Message)]
pub struct Player {
    #[prost(int32, tag = 1)]
    game_type: i32,
    #[prost(int32)]
    previous_game_type: i32,
    #[prost(sint64)]
    score: i64,
    #[prost(string)]
    dimension: String,
    #[prost(uint32)]
    selected_item_slot: u32,
    #[prost(message, required)]
    selected_item: Item,
    #[prost(string, optional)]
    spawn_dimension: Option<String>,
    #[prost(sint64)]
    spawn_x: i64,
    #[prost(sint64)]
    spawn_y: i64,
    #[prost(sint64)]
    spawn_z: i64,
    #[prost(bool, optional)]
    spawn_forced: Option<bool>,
    #[prost(uint32)]
    sleep_timer: u32,
    #[prost(float)]
    food_exhaustion_level: f32,
    #[prost(float)]
    food_saturation_level: f32,
    #[prost(uint32)]
    food_tick_timer: u32,
    #[prost(uint32)]
    xp_level: u32,
    #[prost(float)]
    xp_p: f32,
    #[prost(sint32)]
    xp_total: i32,
    #[prost(sint32)]
    xp_seed: i32,
    #[prost(message, repeated)]
    inventory: Vec<Item>,
    #[prost(message, repeated)]
    ender_items: Vec<Item>,
    #[prost(message, required)]
    abilities: Abilities,
    #[prost(message, optional)]
    entered_nether_position: Option<Point>,
    #[prost(message, optional)]
    root_vehicle: Option<Vehicle>,
    #[prost(message, optional)]
    shoulder_entity_left: Option<Entity>,
    #[prost(message, optional)]
    shoulder_entity_right: Option<Entity>,
    #[prost(bool)]
    seen_credits: bool,
    #[prost(message, required)]
    recipe_book: RecipeBook,
}

impl ToMessage for data::Player {
    type Message = Player;

    fn to_message(&self) -> Player {
        Player {
            game_type: self.game_type as i32,
            previous_game_type: self.previous_game_type as i32,
            score: self.score,
            dimension: self.dimension.clone(),
            selected_item_slot: self.selected_item_slot,
            selected_item: self.selected_item.to_message(),
            spawn_dimension: self.spawn_dimension.clone(),
            spawn_x: self.spawn_x,
            spawn_y: self.spawn_y,
            spawn_z: self.spawn_z,
            spawn_forced: self.spawn_forced,
            sleep_timer: self.sleep_timer.into(),
            food_exhaustion_level: self.food_exhaustion_level,
            food_saturation_level: self.food_saturation_level,
            food_tick_timer: self.food_tick_timer,
            xp_level: self.xp_level,
            xp_p: self.xp_p,
            xp_total: self.xp_total,
            xp_seed: self.xp_seed,
            inventory: messages(&self.inventory),
            ender_items: messages(&self.ender_items),
            abilities: self.abilities.to_message(),
            entered_nether_position: self
                .entered_nether_position
                .as_ref()
                .map(ToMessage::to_message),
            root_vehicle: self.root_vehicle.as_ref().map(ToMessage::to_message),
            shoulder_entity_left: self.shoulder_entity_left.as_ref().map(ToMessage::to_message),
            shoulder_entity_right: self.shoulder_entity_right.as_ref().map(ToMessage::to_message),
            seen_credits: self.seen_credits,
            recipe_book: self.recipe_book.to_message(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Item {
    #[prost(sint32, tag = 1)]
    count: i32,
    #[prost(uint32)]
    slot: u32,
    #[prost(string)]
    id: String,
}

impl ToMessage for data::Item {
    type Message = Item;

    fn to_message(&self) -> Item {
        Item { count: self.count.into(), slot: self.slot.into(), id: self.id.clone() }
    }
}

#[derive(PartialEq, Message)]
pub struct Abilities {
    #[prost(float, tag = 1)]
    walk_speed: f32,
    #[prost(float)]
    fly_speed: f32,
    #[prost(bool)]
    may_fly: bool,
    #[prost(bool)]
    flying: bool,
    #[prost(bool)]
    invulnerable: bool,
    #[prost(bool)]
    may_build: bool,
    #[prost(bool)]
    instabuild: bool,
}

impl ToMessage for data::Abilities {
    type Message = Abilities;

    fn to_message(&self) -> Abilities {
        Abilities {
            walk_speed: self.walk_speed,
            fly_speed: self.fly_speed,
            may_fly: self.may_fly,
            flying: self.flying,
            invulnerable: self.invulnerable,
            may_build: self.may_build,
            instabuild: self.instabuild,
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Entity {
    #[prost(string, tag = 1)]
    id: String,
    #[prost(message, required)]
    pos: Point,
    #[prost(message, required)]
    motion: Point,
    #[prost(message, required)]
    rotation: Pair,
    #[prost(float)]
    fall_distance: f32,
    #[prost(uint32)]
    fire: u32,
    #[prost(uint32)]
    air: u32,
    #[prost(bool)]
    on_ground: bool,
    #[prost(bool)]
    no_gravity: bool,
    #[prost(bool)]
    invulnerable: bool,
    #[prost(sint32)]
    portal_cooldown: i32,
    #[prost(message, required)]
    uuid: Uuid,
    #[prost(string, optional)]
    custom_name: Option<String>,
    #[prost(bool)]
    custom_name_visible: bool,
    #[prost(bool)]
    silent: bool,
    #[prost(bool)]
    glowing: bool,
}

impl ToMessage for data::Entity {
    type Message = Entity;

    fn to_message(&self) -> Entity {
        Entity {
            id: self.id.clone(),
            pos: self.pos.to_message(),
            motion: self.motion.to_message(),
            rotation: self.rotation.to_message(),
            fall_distance: self.fall_distance,
            fire: self.fire.into(),
            air: self.air.into(),
            on_ground: self.on_ground,
            no_gravity: self.no_gravity,
            invulnerable: self.invulnerable,
            portal_cooldown: self.portal_cooldown,
            uuid: self.uuid.to_message(),
            custom_name: self.custom_name.clone(),
            custom_name_visible: self.custom_name_visible,
            silent: self.silent,
            glowing: self.glowing,
        }
    }
}

#[derive(PartialEq, Message)]
pub struct RecipeBook {
    #[prost(string, repeated, tag = 1)]
    recipes: Vec<String>,
    #[prost(string, repeated)]
    to_be_displayed: Vec<String>,
    #[prost(bool)]
    is_filtering_craftable: bool,
    #[prost(bool)]
    is_gui_open: bool,
    #[prost(bool)]
    is_furnace_filtering_craftable: bool,
    #[prost(bool)]
    is_furnace_gui_open: bool,
    #[prost(bool)]
    is_blasting_furnace_filtering_craftable: bool,
    #[prost(bool)]
    is_blasting_furnace_gui_open: bool,
    #[prost(bool)]
    is_smoker_filtering_craftable: bool,
    #[prost(bool)]
    is_smoker_gui_open: bool,
}

impl ToMessage for data::RecipeBook {
    type Message = RecipeBook;

    fn to_message(&self) -> RecipeBook {
        RecipeBook {
            recipes: self.recipes.clone(),
            to_be_displayed: self.to_be_displayed.clone(),
            is_filtering_craftable: self.is_filtering_craftable,
            is_gui_open: self.is_gui_open,
            is_furnace_filtering_craftable: self.is_furnace_filtering_craftable,
            is_furnace_gui_open: self.is_furnace_gui_open,
            is_blasting_furnace_filtering_craftable: self.is_blasting_furnace_filtering_craftable,
            is_blasting_furnace_gui_open: self.is_blasting_furnace_gui_open,
            is_smoker_filtering_craftable: self.is_smoker_filtering_craftable,
            is_smoker_gui_open: self.is_smoker_gui_open,
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Vehicle {
    #[prost(message, required, tag = 1)]
    uuid: Uuid,
    #[prost(message, required)]
    entity: Entity,
}

impl ToMessage for ([u32; 4], data::Entity) {
    type Message = Vehicle;

    fn to_message(&self) -> Vehicle {
        Vehicle { uuid: self.0.to_message(), entity: self.1.to_message() }
    }
}

#[derive(PartialEq, Message)]
pub struct Uuid {
    #[prost(uint32, tag = 1)]
    x0: u32,
    #[prost(uint32)]
    x1: u32,
    #[prost(uint32)]
    x2: u32,
    #[prost(uint32)]
    x3: u32,
}

impl ToMessage for [u32; 4] {
    type Message = Uuid;

    fn to_message(&self) -> Uuid {
        Uuid { x0: self[0], x1: self[1], x2: self[2], x3: self[3] }
    }
}

#[derive(PartialEq, Message)]
pub struct Point {
    #[prost(double, tag = 1)]
    x: f64,
    #[prost(double)]
    y: f64,
    #[prost(double)]
    z: f64,
}

impl ToMessage for (f64, f64, f64) {
    type Message = Point;

    fn to_message(&self) -> Point {
        Point { x: self.0, y: self.1, z: self.2 }
    }
}

#[derive(PartialEq, Message)]
pub struct Pair {
    #[prost(float, tag = 1)]
    x: f32,
    #[prost(float)]
    y: f32,
}

impl ToMessage for (f32, f32) {
    type Message = Pair;

    fn to_message(&self) -> Pair {
        Pair { x: self.0, y: self.1 }
    }
}
