//! Which people count in which zone. Where zones overlap, they count in each.

use geo::Coord;
use sandtide_geo::{Features, Part};

use crate::geometry::shapes::{Shapes, at_share, length_of, share_along};
use crate::ground::layout::Layout;
use crate::people::groups::Group;
use crate::support::lists::Lists;

/// Someone on the line between two zones counts in the one that is a hair to the south-east.
const HAIR: Coord = Coord { x: 1e-6, y: 1.3e-6 };
/// The people on a block's outline live this many meters inside it, which is more than rounding moves an outline.
const INSET: f64 = 0.25;

pub(crate) struct Zones {
    pub features: Features,
    /// For each of those, its groups by their positions.
    pub members: Lists<usize>,
}

impl Zones {
    /// `blocks` are the features that the groups come from.
    pub fn new(
        features: Features,
        groups: &[Group],
        blocks: Option<&Features>,
        layout: &Layout,
    ) -> Self {
        let zones = polygons((0..).zip(features.iter()), layout);
        let mut members = Vec::new();
        let mut index = 0;
        for alike in groups.chunk_by(|a, b| a.feature == b.feature) {
            let block = blocks.filter(|_| alike.iter().any(|group| group.is_share));
            let block =
                block.map(|all| polygons([(0, all.parts_of(alike[0].feature as usize))], layout));
            for group in alike {
                let point = layout.point_in_plane(group.position);
                let home = block
                    .as_ref()
                    .filter(|_| group.is_share)
                    .map_or(point, |block| inside(block, point));
                members
                    .extend(holding(&zones, home).into_iter().map(|zone| (zone as usize, index)));
                index += 1;
            }
        }
        Self { members: Lists::new(features.count(), members.iter().copied()), features }
    }
}

fn polygons<'a>(features: impl IntoIterator<Item = (u32, &'a [Part])>, layout: &Layout) -> Shapes {
    let mut found = Vec::new();
    for (number, parts) in features {
        let own = parts.iter().filter(|part| matches!(part, Part::Polygon(_)));
        found.extend(own.map(|part| (layout.part_in_plane(part), number)));
    }
    Shapes::new(found)
}

fn holding(zones: &Shapes, point: Coord) -> Vec<u32> {
    let mut holding: Vec<u32> = zones.at(point + HAIR).collect();
    if holding.is_empty() {
        holding.extend(zones.at(point).min());
    }
    holding.sort_unstable();
    holding.dedup();
    holding
}

/// A block's people on a street along its outline belong to the block, and not to its neighbor.
fn inside(block: &Shapes, point: Coord) -> Coord {
    let is_inside = |point: &Coord| block.at(*point).next().is_some();
    let Some(edge) = block.edge_near(point) else { return point };
    let length = length_of(edge);
    let clear_of_corners = (4.0 * INSET / length).min(0.5);
    let foot =
        at_share(edge, share_along(edge, point).clamp(clear_of_corners, 1.0 - clear_of_corners));
    let across = Coord { x: -edge.dy(), y: edge.dx() } * (INSET / length);
    let is_well_inside = is_inside(&(point + across)) && is_inside(&(point - across));
    if is_well_inside {
        return point;
    }
    [foot + across, foot - across].into_iter().find(is_inside).unwrap_or(foot)
}
