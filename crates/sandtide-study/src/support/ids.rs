//! A type for the number of each kind of thing. Each is a position in a list of them.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

macro_rules! ids {
    ($($(#[$meaning:meta])* $id:ident,)*) => {$(
        $(#[$meaning])*
        // It is stored one higher, so that an `Option` of it is no larger.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(NonZeroU32);

        impl $id {
            /// The one at this position.
            pub fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// Its position, from 0.
            pub fn index(self) -> usize {
                self.0.get() as usize - 1
            }

            /// The first `count` of them.
            pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
                (0..count).map(Self::new)
            }
        }

        impl Default for $id {
            fn default() -> Self {
                Self::new(0)
            }
        }

        impl<T> Index<$id> for [T] {
            type Output = T;

            fn index(&self, id: $id) -> &T {
                &self[id.index()]
            }
        }

        impl<T> IndexMut<$id> for [T] {
            fn index_mut(&mut self, id: $id) -> &mut T {
                &mut self[id.index()]
            }
        }

        impl<T> Index<$id> for Vec<T> {
            type Output = T;

            fn index(&self, id: $id) -> &T {
                &self[id.index()]
            }
        }

        impl<T> IndexMut<$id> for Vec<T> {
            fn index_mut(&mut self, id: $id) -> &mut T {
                &mut self[id.index()]
            }
        }
    )*};
}

ids! {
    /// A junction or a dead end.
    NodeId,
    /// The road between two nodes, which is a link in each direction.
    StreetId,
    /// A straight piece of a street that a hazard takes all at once.
    StretchId,
    /// A place at which a search has a value: a cell, a node, or the end of a stretch.
    Waypoint,
    /// A piece of a street between two places where routes can meet or end.
    PieceId,
    /// A waypoint on some people's route.
    StopId,
    /// A refuge that can be entered.
    RefugeId,
}
