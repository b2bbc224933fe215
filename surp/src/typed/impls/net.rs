//! IP and socket addresses.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use super::result::{definition, only_field, variant};
use crate::Result;
use crate::typed::describe::Layout;

stored_as!(Ipv4Addr, "Ipv4Addr", [u8; 4], |address| address.octets(), |octets| Some(octets.into()));
stored_as!(Ipv6Addr, "Ipv6Addr", [u8; 16], |address| address.octets(), |octets| Some(
    octets.into()
));
stored_as!(
    SocketAddrV4,
    "SocketAddrV4",
    (Ipv4Addr, u16),
    |address| (*address.ip(), address.port()),
    |(ip, port)| Some(Self::new(ip, port))
);
stored_as!(
    SocketAddrV6,
    "SocketAddrV6",
    (Ipv6Addr, u16, u32, u32),
    |address| (*address.ip(), address.port(), address.flowinfo(), address.scope_id()),
    |(ip, port, flow, scope)| Some(Self::new(ip, port, flow, scope))
);

/// An enum of `V4` and `V6` has the same bytes as a `Result` of the two.
macro_rules! either_version {
    ($type:ident, $v4:ty, $v6:ty) => {
        encode_as! {
            [] $type, Result<$v4, $v6>,
            Layout::Named(
                &const {
                    definition(stringify!($type), &const {
                        [
                            variant(0, "V4", &const { only_field(<$v4>::column_layout) }),
                            variant(1, "V6", &const { only_field(<$v6>::column_layout) }),
                        ]
                    })
                },
                stringify!($type),
            ),
            |address| match *address {
                Self::V4(address) => Ok(address),
                Self::V6(address) => Err(address),
            }
        }
        decode_from!([] $type, Result<$v4, $v6>, |address, _| Ok(address.map_or_else(Self::V6, Self::V4)));
    };
}

either_version!(IpAddr, Ipv4Addr, Ipv6Addr);
either_version!(SocketAddr, SocketAddrV4, SocketAddrV6);
