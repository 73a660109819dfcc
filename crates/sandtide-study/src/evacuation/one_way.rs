//! Who has only one way out: a link without which they reach no refuge at all, whatever the hazard.
//!
//! Seen from the refuges, such a link is a dominator of the home. They are found by the method of Cooper, Harvey
//! and Kennedy, in a graph that has a vertex for each piece of a street too.

use sandtide_geo::tidy;

use crate::exposure::exposed::Walk;
use crate::pace::Mode;
use crate::scene::Scene;
use crate::summary::plan::OnlyWay;
use crate::support::ids::PieceId;
use crate::traffic::atlas::{Address, Atlas};

/// Those links with no people counted yet, and for each group the position of its own. On open ground there are none.
pub(crate) fn only_ways_out(scene: &Scene) -> (Vec<OnlyWay>, Vec<Option<u32>>) {
    let Some(atlas) = scene.people().and_then(|_| Atlas::new(scene, scene.usual_pace().speed))
    else {
        return (Vec::new(), Vec::new());
    };
    let pieces = sole_pieces(&atlas);
    let mut distinct = Vec::from_iter(pieces.iter().flatten().copied());
    distinct.sort_unstable();
    distinct.dedup();
    let way = |&piece: &PieceId| {
        let end =
            scene.frame().to_coord(scene.exposure.pixel_of(atlas.links.pieces[piece].ends[1]));
        OnlyWay { name: scene.name_of(piece), x: tidy(end.x), y: tidy(end.y), people: 0.0 }
    };
    let position = |piece: PieceId| distinct.partition_point(|&other| other < piece) as u32;
    (distinct.iter().map(way).collect(), pieces.iter().map(|piece| piece.map(position)).collect())
}

/// For each group, that link. Of several, it is the one nearest to the refuges, on which the most depend.
fn sole_pieces(atlas: &Atlas) -> Vec<Option<PieceId>> {
    let scene = atlas.scene;
    let graph = Graph { atlas };
    let (sole, is_reached) = graph.last_dominating_pieces();
    let of_group = |group: usize| {
        let person = &scene.persons[group];
        let pace = scene.pace_of(group);
        let location = person.approach.filter(|_| person.shelter.is_none())?.location;
        if scene.exposure.stay(location, Walk::at(pace)).is_some() {
            return None;
        }
        let piece = match atlas.address(location, pace) {
            Address::At(vertex) => return sole[vertex],
            Address::On(piece) => piece,
        };
        // From the middle of a street, each end that does not lead back over it is a way out.
        let ends = atlas.arcs_on(piece, pace.mode).map(|arc| arc.to);
        let ways = ends.filter(|&end| is_reached[end] && sole[end] != Some(piece)).count();
        sole[graph.of_piece(piece, pace.mode)].filter(|&found| found != piece || ways == 1)
    };
    (0..scene.groups().len()).map(of_group).collect()
}

/// First come the atlas's vertices, then the pieces in each mode, and last one for all the refuges.
struct Graph<'a> {
    atlas: &'a Atlas<'a>,
}

impl Graph<'_> {
    fn of_piece(&self, piece: PieceId, mode: Mode) -> usize {
        self.atlas.waypoints.len() + 2 * piece.index() + mode as usize
    }

    fn piece_at(&self, vertex: usize) -> Option<(PieceId, Mode)> {
        let number = vertex.checked_sub(self.atlas.waypoints.len())?;
        Some((PieceId::new(number / 2), [Mode::Foot, Mode::Car][number % 2]))
    }

    fn root(&self) -> usize {
        self.atlas.waypoints.len() + 2 * self.atlas.links.pieces.len()
    }

    /// Those from which one gets straight to a vertex, or if `is_onward`, those that one gets to from it.
    fn beside(&self, vertex: usize, is_onward: bool, found: &mut Vec<usize>) {
        let atlas = self.atlas;
        found.clear();
        if vertex == self.root() {
            found.extend(atlas.exits.iter().map(|exit| exit.vertex));
        } else if let Some((piece, mode)) = self.piece_at(vertex) {
            found.extend(
                atlas.arcs_on(piece, mode).map(|arc| if is_onward { arc.to } else { arc.from }),
            );
        } else {
            let arcs = if is_onward { &atlas.leaving[vertex] } else { &atlas.entering[vertex] };
            let links = arcs.iter().map(|&arc| atlas.arcs[arc].link);
            found.extend(links.map(|link| self.of_piece(link.piece, link.mode)));
            found.extend((is_onward && !atlas.exits_at[vertex].is_empty()).then_some(self.root()));
        }
    }

    /// For each vertex, the last piece that every way from it to a refuge passes, and whether there is any way.
    fn last_dominating_pieces(&self) -> (Vec<Option<PieceId>>, Vec<bool>) {
        // In the order of a search by breadth, a dominator comes before what it dominates.
        let mut order = vec![self.root()];
        let mut rank_of = vec![None; self.root() + 1];
        let mut dominators = vec![0];
        rank_of[self.root()] = Some(0);
        let mut done = 0;
        let mut found = Vec::new();
        while let Some(&vertex) = order.get(done) {
            self.beside(vertex, false, &mut found);
            for &other in &found {
                if rank_of[other].is_none() {
                    rank_of[other] = Some(order.len());
                    order.push(other);
                    dominators.push(done);
                }
            }
            done += 1;
        }

        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (rank, &vertex) in order.iter().enumerate().skip(1) {
                if dominators[rank] == 0 {
                    continue;
                }
                self.beside(vertex, true, &mut found);
                let onward = found.iter().filter_map(|&other| rank_of[other]);
                let common = onward.fold(dominators[rank], |a, b| meeting(&dominators, a, b));
                has_changed |= std::mem::replace(&mut dominators[rank], common) != common;
            }
        }

        let mut sole = vec![None; rank_of.len()];
        for (rank, &vertex) in order.iter().enumerate().skip(1) {
            sole[vertex] = sole[order[dominators[rank]]].or(self.piece_at(vertex).map(|own| own.0));
        }
        (sole, rank_of.iter().map(Option::is_some).collect())
    }
}

/// The nearest rank that dominates two.
fn meeting(dominators: &[usize], mut a: usize, mut b: usize) -> usize {
    while a != b {
        (a, b) = (dominators[a.max(b)], a.min(b));
    }
    a
}
