//! What a reader of OpenStreetMap keeps for a study, by who travels in it.

use crate::ground::roads::access::{self, Tags};
use crate::ground::roads::cars;
use crate::pace::Mode;

/// The rules for one study.
#[derive(Clone, Copy)]
pub struct WayRules {
    /// Whether anyone may use a way.
    pub may_use: fn(Tags<'_, '_>) -> bool,
    /// Whom a node stops, as the key of the tag that says so. That is `access` for everyone.
    pub stops: fn(Tags<'_, '_>) -> Option<&'static str>,
}

impl WayRules {
    /// For those who travel in any of these ways.
    pub fn of(modes: &[Mode]) -> Self {
        match modes {
            [Mode::Foot] => Self {
                may_use: access::may_walk,
                stops: |tags| (!access::may_pass(tags)).then_some("access"),
            },
            [Mode::Car] => Self {
                may_use: cars::may_drive,
                stops: |tags| (!cars::may_pass(tags)).then_some("access"),
            },
            _ => Self {
                may_use: |tags| access::may_walk(tags) || cars::may_drive(tags),
                stops: |tags| match (access::may_pass(tags), cars::may_pass(tags)) {
                    (true, true) => None,
                    (true, false) => Some("motorcar"),
                    (false, true) => Some("foot"),
                    (false, false) => Some("access"),
                },
            },
        }
    }
}
