//! Lists of orders that end around the edges of blocks: read whole, in part and by borrowing.

use crate::shop::{Delivery, DeliveryView, Order, order, orders};
use crate::support::messages;

#[test]
fn lists_end_before_at_and_after_the_edge_of_a_block() {
    let lists = messages("orders-schema").into_iter().map(|list| surp::decode(&list).unwrap());
    let lists: Vec<Vec<Order>> = lists.collect();
    assert_eq!(lists, [255, 256, 257, 512, 257].map(orders));
}

#[test]
fn views_reach_every_row() {
    for message in messages("orders-schema") {
        let view = surp::view::<Vec<Order>>(&message).unwrap();
        let expected = orders(view.len().try_into().unwrap());
        assert!(expected.len() >= 255);
        for (index, expected) in expected.iter().enumerate() {
            let row = view.get(index).unwrap();
            assert_eq!(row.customer().unwrap(), expected.customer);
            let items: surp::Result<Vec<_>> = row.items().unwrap().iter().collect();
            assert_eq!(items.unwrap(), expected.items);
            let delivery = match row.delivery().unwrap() {
                DeliveryView::Pickup => Delivery::Pickup,
                DeliveryView::Post(post) => Delivery::Post { zip: post.zip().unwrap() },
            };
            assert_eq!(delivery, expected.delivery);
        }
        let ids: surp::Result<Vec<_>> = view.column(|row| row.id()).collect();
        assert_eq!(ids.unwrap(), Vec::from_iter(expected.iter().map(|order| order.id)));
    }
}

#[test]
fn text_and_bytes_borrow() {
    let message = &messages("schema-borrowed")[0];
    let rows: Vec<(&str, &[u8])> = surp::decode(message).unwrap();
    assert_eq!(rows, [("text", &[0, 255][..]); 40]);

    let message = &messages("serde-borrowed")[0];
    let rows: Vec<(&str, &[u8])> = surp::from_slice(message).unwrap();
    assert_eq!(rows, [("text", &[0, 255][..]); 40]);
}

#[test]
fn get_follows_paths() {
    for message in messages("orders-serde") {
        assert_eq!(surp::get::<Vec<Order>>(&message, "").unwrap(), orders(257));
        assert_eq!(surp::get::<Order>(&message, "[256]").unwrap(), order(256));
        assert_eq!(surp::get::<&str>(&message, "[200].customer").unwrap(), "Grace");
        assert_eq!(surp::get::<u16>(&message, "[254].items[1]").unwrap(), 255);
        assert_eq!(surp::get::<u32>(&message, "[255].delivery.Post.zip").unwrap(), 90_255);
    }
}
