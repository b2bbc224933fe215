//! Messages for `option_fields`, `nested_object` and `one_record`.

use prost::Message;

use super::{ToMessage, messages};
use crate::datasets::{nested_object, one_record, option_fields};

/// Protobuf has no optional list; by its custom, an absent list is an empty one.
#[derive(PartialEq, Message)]
pub struct OptionFields {
    #[prost(string, optional, tag = 1)]
    opt_one: Option<String>,
    #[prost(uint32, optional)]
    opt_two: Option<u32>,
    #[prost(bool, optional)]
    opt_three: Option<bool>,
    #[prost(uint32, repeated)]
    opt_four: Vec<u32>,
    #[prost(string, repeated)]
    opt_five: Vec<String>,
    #[prost(string, optional)]
    opt_six: Option<String>,
    #[prost(uint32, repeated)]
    opt_seven: Vec<u32>,
}

impl ToMessage for option_fields::OptionFields {
    type Message = OptionFields;

    fn to_message(&self) -> OptionFields {
        OptionFields {
            opt_one: self.opt_one.clone(),
            opt_two: self.opt_two,
            opt_three: self.opt_three,
            opt_four: self.opt_four.clone().unwrap_or_default(),
            opt_five: self.opt_five.clone().unwrap_or_default(),
            opt_six: self.opt_six.clone(),
            opt_seven: self.opt_seven.clone().unwrap_or_default(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct NestedObject {
    #[prost(message, required, tag = 1)]
    fixed_object: Arrays,
    #[prost(message, required)]
    fixed_name_object: Names,
    #[prost(message, required)]
    another_object: Another,
    #[prost(string, repeated)]
    string_array: Vec<String>,
    #[prost(string)]
    string: String,
    #[prost(double)]
    number: f64,
    #[prost(bool)]
    boolean: bool,
    #[prost(bool)]
    another_bool: bool,
}

impl ToMessage for nested_object::NestedObject {
    type Message = NestedObject;

    fn to_message(&self) -> NestedObject {
        NestedObject {
            fixed_object: self.fixed_object.to_message(),
            fixed_name_object: self.fixed_name_object.to_message(),
            another_object: self.another_object.to_message(),
            string_array: self.string_array.clone(),
            string: self.string.clone(),
            number: self.number,
            boolean: self.boolean,
            another_bool: self.another_bool,
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Arrays {
    #[prost(sint32, repeated, tag = 1)]
    int_array: Vec<i32>,
    #[prost(float, repeated)]
    float_array: Vec<f32>,
    #[prost(double, repeated)]
    double_array: Vec<f64>,
}

impl ToMessage for nested_object::Arrays {
    type Message = Arrays;

    fn to_message(&self) -> Arrays {
        Arrays {
            int_array: self.int_array.clone(),
            float_array: self.float_array.clone(),
            double_array: self.double_array.clone(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Names {
    #[prost(string, tag = 1)]
    name0: String,
    #[prost(string)]
    name1: String,
    #[prost(string)]
    name2: String,
    #[prost(string)]
    name3: String,
    #[prost(string)]
    name4: String,
}

impl ToMessage for nested_object::Names {
    type Message = Names;

    fn to_message(&self) -> Names {
        Names {
            name0: self.name0.clone(),
            name1: self.name1.clone(),
            name2: self.name2.clone(),
            name3: self.name3.clone(),
            name4: self.name4.clone(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Another {
    #[prost(string, tag = 1)]
    string: String,
    #[prost(string)]
    another_string: String,
    #[prost(bool)]
    boolean: bool,
    #[prost(message, required)]
    nested_object: Points,
}

impl ToMessage for nested_object::Another {
    type Message = Another;

    fn to_message(&self) -> Another {
        Another {
            string: self.string.clone(),
            another_string: self.another_string.clone(),
            boolean: self.boolean,
            nested_object: self.nested_object.to_message(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Points {
    #[prost(message, repeated, tag = 1)]
    v3s: Vec<Point>,
    #[prost(string)]
    id: String,
}

impl ToMessage for nested_object::Points {
    type Message = Points;

    fn to_message(&self) -> Points {
        Points { v3s: messages(&self.v3s), id: self.id.clone() }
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

impl ToMessage for [f64; 3] {
    type Message = Point;

    fn to_message(&self) -> Point {
        Point { x: self[0], y: self[1], z: self[2] }
    }
}

#[derive(PartialEq, Message)]
pub struct Record {
    #[prost(message, repeated, tag = 1)]
    list: Vec<Entry>,
    #[prost(bool)]
    initialized: bool,
    #[prost(int32)]
    fruit: i32,
    #[prost(string)]
    location: String,
}

impl ToMessage for one_record::Record {
    type Message = Record;

    fn to_message(&self) -> Record {
        Record {
            list: messages(&self.list),
            initialized: self.initialized,
            fruit: self.fruit as i32,
            location: self.location.clone(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Entry {
    #[prost(message, required, tag = 1)]
    sibling: Sibling,
    #[prost(string)]
    name: String,
    #[prost(double)]
    rating: f64,
    #[prost(uint32)]
    postfix: u32,
}

impl ToMessage for one_record::Entry {
    type Message = Entry;

    fn to_message(&self) -> Entry {
        Entry {
            sibling: self.sibling.to_message(),
            name: self.name.clone(),
            rating: self.rating,
            postfix: self.postfix.into(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Sibling {
    #[prost(sint32, tag = 1)]
    time: i32,
    #[prost(float)]
    ratio: f32,
    #[prost(uint32)]
    size: u32,
}

impl ToMessage for one_record::Sibling {
    type Message = Sibling;

    fn to_message(&self) -> Sibling {
        Sibling { time: self.time, ratio: self.ratio, size: self.size.into() }
    }
}
