//! Saved games: wide, deeply structured records with options, tuples and lists.

use super::rng::Rng;

derive_formats! {
    /// The whole save.
    pub struct Players {
        pub players: Vec<Player>,
    }

    /// One player's state.
    pub struct Player {
        pub game_type: GameType,
        pub previous_game_type: GameType,
        pub score: i64,
        pub dimension: String,
        pub selected_item_slot: u32,
        pub selected_item: Item,
        pub spawn_dimension: Option<String>,
        pub spawn_x: i64,
        pub spawn_y: i64,
        pub spawn_z: i64,
        pub spawn_forced: Option<bool>,
        pub sleep_timer: u16,
        pub food_exhaustion_level: f32,
        pub food_saturation_level: f32,
        pub food_tick_timer: u32,
        pub xp_level: u32,
        pub xp_p: f32,
        pub xp_total: i32,
        pub xp_seed: i32,
        pub inventory: Vec<Item>,
        pub ender_items: Vec<Item>,
        pub abilities: Abilities,
        pub entered_nether_position: Option<(f64, f64, f64)>,
        pub root_vehicle: Option<([u32; 4], Entity)>,
        pub shoulder_entity_left: Option<Entity>,
        pub shoulder_entity_right: Option<Entity>,
        pub seen_credits: bool,
        pub recipe_book: RecipeBook,
    }

    /// The rules that a player plays by.
    #[derive(Copy)]
    pub enum GameType {
        Survival,
        Creative,
        Adventure,
        Spectator,
    }

    /// A stack in an inventory.
    pub struct Item {
        pub count: i8,
        pub slot: u8,
        pub id: String,
    }

    /// What a player may do.
    pub struct Abilities {
        pub walk_speed: f32,
        pub fly_speed: f32,
        pub may_fly: bool,
        pub flying: bool,
        pub invulnerable: bool,
        pub may_build: bool,
        pub instabuild: bool,
    }

    /// A creature.
    pub struct Entity {
        pub id: String,
        pub pos: (f64, f64, f64),
        pub motion: (f64, f64, f64),
        pub rotation: (f32, f32),
        pub fall_distance: f32,
        pub fire: u16,
        pub air: u16,
        pub on_ground: bool,
        pub no_gravity: bool,
        pub invulnerable: bool,
        pub portal_cooldown: i32,
        pub uuid: [u32; 4],
        pub custom_name: Option<String>,
        pub custom_name_visible: bool,
        pub silent: bool,
        pub glowing: bool,
    }

    /// The recipes that a player knows.
    pub struct RecipeBook {
        pub recipes: Vec<String>,
        pub to_be_displayed: Vec<String>,
        pub is_filtering_craftable: bool,
        pub is_gui_open: bool,
        pub is_furnace_filtering_craftable: bool,
        pub is_furnace_gui_open: bool,
        pub is_blasting_furnace_filtering_craftable: bool,
        pub is_blasting_furnace_gui_open: bool,
        pub is_smoker_filtering_craftable: bool,
        pub is_smoker_gui_open: bool,
    }
}

const GAME_TYPES: &[GameType] =
    &[GameType::Survival, GameType::Creative, GameType::Adventure, GameType::Spectator];
const DIMENSIONS: &[&str] = &["end", "nether", "overworld"];
const ITEMS: &[&str] =
    &["sand", "coal", "torch", "bread", "shovel", "bucket", "compass", "blackstone"];
const CREATURES: &[&str] =
    &["bat", "fox", "llama", "parrot", "rabbit", "turtle", "dolphin", "villager"];
const PET_NAMES: &[&str] =
    &["Maple", "Pixel", "Ember", "Pebble", "Waffle", "Nimbus", "Biscuit", "Marigold"];
const RECIPES: &[&str] =
    &["bed", "map", "chest", "anvil", "ladder", "furnace", "lantern", "redstone_torch"];

/// Generates a save of `records` players.
pub fn generate(records: usize) -> Players {
    Players { players: Rng::new(0xC005_0103).repeat(records, player) }
}

fn player(rng: &mut Rng) -> Player {
    Player {
        game_type: rng.pick(GAME_TYPES),
        previous_game_type: rng.pick(GAME_TYPES),
        score: rng.u64() as i64,
        dimension: rng.word(DIMENSIONS),
        selected_item_slot: rng.u32(),
        selected_item: item(rng),
        spawn_dimension: rng.option(|rng| rng.word(DIMENSIONS)),
        spawn_x: rng.u64() as i64,
        spawn_y: rng.u64() as i64,
        spawn_z: rng.u64() as i64,
        spawn_forced: rng.option(Rng::flag),
        sleep_timer: rng.u32() as u16,
        food_exhaustion_level: rng.f32(),
        food_saturation_level: rng.f32(),
        food_tick_timer: rng.u32(),
        xp_level: rng.u32(),
        xp_p: rng.f32(),
        xp_total: rng.u32() as i32,
        xp_seed: rng.u32() as i32,
        inventory: rng.list(0..40, item),
        ender_items: rng.list(0..27, item),
        abilities: abilities(rng),
        entered_nether_position: rng.option(point),
        root_vehicle: rng.option(|rng| (rng.array(Rng::u32), entity(rng))),
        shoulder_entity_left: rng.option(entity),
        shoulder_entity_right: rng.option(entity),
        seen_credits: rng.flag(),
        recipe_book: recipe_book(rng),
    }
}

fn point(rng: &mut Rng) -> (f64, f64, f64) {
    rng.array(Rng::f64).into()
}

fn item(rng: &mut Rng) -> Item {
    Item { count: rng.u32() as i8, slot: rng.u32() as u8, id: rng.word(ITEMS) }
}

fn abilities(rng: &mut Rng) -> Abilities {
    Abilities {
        walk_speed: rng.f32(),
        fly_speed: rng.f32(),
        may_fly: rng.flag(),
        flying: rng.flag(),
        invulnerable: rng.flag(),
        may_build: rng.flag(),
        instabuild: rng.flag(),
    }
}

fn entity(rng: &mut Rng) -> Entity {
    Entity {
        id: rng.word(CREATURES),
        pos: point(rng),
        motion: point(rng),
        rotation: (rng.f32(), rng.f32()),
        fall_distance: rng.f32(),
        fire: rng.u32() as u16,
        air: rng.u32() as u16,
        on_ground: rng.flag(),
        no_gravity: rng.flag(),
        invulnerable: rng.flag(),
        portal_cooldown: rng.u32() as i32,
        uuid: rng.array(Rng::u32),
        custom_name: rng.option(|rng| rng.word(PET_NAMES)),
        custom_name_visible: rng.flag(),
        silent: rng.flag(),
        glowing: rng.flag(),
    }
}

fn recipe_book(rng: &mut Rng) -> RecipeBook {
    RecipeBook {
        recipes: rng.list(0..30, |rng| rng.word(RECIPES)),
        to_be_displayed: rng.list(0..10, |rng| rng.word(RECIPES)),
        is_filtering_craftable: rng.flag(),
        is_gui_open: rng.flag(),
        is_furnace_filtering_craftable: rng.flag(),
        is_furnace_gui_open: rng.flag(),
        is_blasting_furnace_filtering_craftable: rng.flag(),
        is_blasting_furnace_gui_open: rng.flag(),
        is_smoker_filtering_craftable: rng.flag(),
        is_smoker_gui_open: rng.flag(),
    }
}
