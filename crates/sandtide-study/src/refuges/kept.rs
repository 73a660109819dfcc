//! The refuges that can be entered.

use sandtide::Cell;
use sandtide_geo::{Pixel, excerpt};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::geometry::runs::{Runs, Span};
use crate::ground::layout::STREET_CELL;
use crate::ground::terrain::Ground;
use crate::note::Note;
use crate::refuges::areas::Areas;
use crate::refuges::entries::{self, Entrance, Entry, Inside};
use crate::refuges::listing::{Listed, Listing};
use crate::support::ids::RefugeId;
use crate::units::Meters;

/// A place where walks end.
#[derive(Clone, Debug)]
pub struct Refuge {
    /// Its own, or else its number.
    pub name: String,
    /// The people that it holds, if there is a limit.
    pub capacity: Option<f64>,
    /// How far it lies from walkable ground, unless it lies on it.
    pub distance: Option<Meters>,
    /// The position of its layer among those that were given as safe.
    pub(crate) place: usize,
}

pub(crate) struct Refuges {
    pub items: Vec<Refuge>,
    /// The cells of each, by its position. They may overlap.
    pub spans: Vec<Span>,
    /// The same without the barriers, and with only the first refuge in each cell.
    pub cells: Runs,
    pub entrances: Vec<(RefugeId, Entrance)>,
    /// In the order of the streets, and along each.
    pub inside: Vec<Inside<RefugeId>>,
    /// Those that were given, but cannot be entered.
    lost: Vec<Lost>,
    /// The given places that have no refuge left.
    empty_places: Vec<usize>,
    /// For each listed refuge that is kept.
    ids: Vec<Option<RefugeId>>,
    /// Along roads.
    areas: Option<Areas>,
}

struct Lost {
    name: String,
    place: usize,
    is_under_barrier: bool,
}

impl Refuges {
    pub fn new(listing: Listing, ground: &Ground) -> Self {
        let Some(network) = ground.network() else {
            return Self::keep(&listing, entries::on_cells(&listing, ground), ground);
        };
        let areas = Areas::new(listing, ground.layout.plane);
        let (entries, inside) = entries::on_roads(&areas, ground, network);
        let mut refuges = Self::keep(&areas.listing, entries, ground);
        for Inside { street, along, refuge } in inside {
            let refuge = refuges.ids[refuge as usize].expect("a road enters it");
            refuges.inside.push(Inside { street, along, refuge });
        }
        refuges.areas = Some(areas);
        refuges
    }

    fn keep(listing: &Listing, entries: Vec<Entry>, ground: &Ground) -> Self {
        let mut items = Vec::new();
        let mut spans = Vec::new();
        let mut entrances = Vec::new();
        let mut lost = Vec::new();
        let mut ids = Vec::new();
        let mut spared = 0;
        for (item, entry) in listing.items.iter().zip(entries) {
            let id = RefugeId::new(items.len());
            ids.push(entry.exists().then_some(id));
            if !entry.exists() {
                if let Some(name) = item.name.as_ref().filter(|_| !item.is_left_out()) {
                    let is_under_barrier = entry.is_under_barrier;
                    lost.push(Lost { name: excerpt(name), place: item.place, is_under_barrier });
                }
                continue;
            }
            spared += usize::from(item.is_spared());
            let name = item.name.clone().unwrap_or_else(|| format!("safe ground {spared}"));
            let Listed { capacity, place, .. } = *item;
            items.push(Refuge { name, capacity, distance: entry.distance(), place });
            spans.extend(
                listing
                    .cells(item)
                    .into_iter()
                    .map(|span| Span { value: id.index() as u32, ..span }),
            );
            entrances.extend(entry.entrances.into_iter().map(|entrance| (id, entrance)));
        }
        Self {
            cells: Runs::new(ground.frame().shape, spans.clone(), &ground.barriers.cells),
            empty_places: empty_places(&listing.items, &ids),
            inside: Vec::new(),
            areas: None,
            items,
            spans,
            entrances,
            lost,
            ids,
        }
    }

    /// Fails if no refuge is left, or if one of the given places is all out of reach. Warns of others that are lost or far off.
    /// `goal` is what a refuge is called.
    pub fn account(
        &self,
        goal: &'static str,
        ground: &Ground,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let limit = description.ground.snap.0;
        for &place in &self.empty_places {
            let mut own = self.lost.iter().filter(|lost| lost.place == place);
            return Err(match own.clone().find(|lost| !lost.is_under_barrier).or(own.next()) {
                Some(Lost { is_under_barrier: true, .. }) if !self.items.is_empty() => continue,
                Some(Lost { name, is_under_barrier: true, .. }) => {
                    Error::RefugeUnderBarrier { goal, name: name.clone() }
                }
                Some(Lost { name, .. }) => {
                    Error::RefugeOutOfReach { goal, name: name.clone(), limit }
                }
                None => Error::NoSafeGround { least: description.hazard.min_refuge },
            });
        }
        let (buried, remote): (Vec<&Lost>, Vec<&Lost>) =
            self.lost.iter().partition(|lost| lost.is_under_barrier);
        if let Some(first) = buried.first() {
            notes.push(Note::RefugesUnderBarriers {
                goal,
                count: buried.len(),
                name: first.name.clone(),
            });
        }
        if let Some(first) = remote.first() {
            notes.push(Note::RefugesOutOfReach {
                goal,
                count: remote.len(),
                name: first.name.clone(),
                limit,
            });
        }

        let cell =
            if ground.walks_lines() { STREET_CELL } else { ground.layout.plane.cell.longer() };
        let distances =
            self.items.iter().filter_map(|refuge| Some((refuge.distance?.0, &refuge.name)));
        let far: Vec<_> = distances.filter(|&(meters, _)| meters > 2.0 * cell).collect();
        if let Some(&(meters, name)) = far.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
            notes.push(match far.len() {
                1 => Note::RefugeMoved { goal, name: excerpt(name), meters },
                count => Note::RefugesMoved { goal, count, name: excerpt(name), meters },
            });
        }
        Ok(())
    }

    /// The refuge that holds a position, walkable or not.
    pub fn holding(&self, pixel: Pixel, ground: &Ground) -> Option<RefugeId> {
        let Some(areas) = &self.areas else {
            return self.in_cell(ground.frame().cell_at_pixel(pixel)?).next();
        };
        let first =
            areas.holding_person(pixel).filter_map(|listed| self.ids[listed as usize]).min();
        first.filter(|_| !ground.barriers.cover(pixel))
    }

    /// Those that hold a cell that no barrier does. The first comes at once, and any others after a search.
    pub fn in_cell(&self, cell: Cell) -> impl Iterator<Item = RefugeId> {
        let holds = move |span: &&Span| span.row == cell.row && span.cols.contains(&cell.col);
        let with_others = move |first| {
            [first].into_iter().chain(self.spans.iter().filter(holds).map(|span| span.value))
        };
        self.cells
            .get(cell)
            .into_iter()
            .flat_map(with_others)
            .map(|number| RefugeId::new(number as usize))
    }

    /// For each refuge, the cell of it that is nearest to its middle, and how many cells it has.
    pub fn markers(&self) -> Vec<(Pixel, usize)> {
        let mut spans = vec![Vec::new(); self.items.len()];
        for span in self.spans.iter().filter(|span| !span.cols.is_empty()) {
            spans[span.value as usize].push(span);
        }
        spans.iter().map(|own| middle_of(own)).collect()
    }
}

fn empty_places(items: &[Listed], ids: &[Option<RefugeId>]) -> Vec<usize> {
    let given = items.iter().zip(ids).filter(|(item, _)| !item.is_left_out());
    let given: Vec<(usize, bool)> = given.map(|(item, id)| (item.place, id.is_some())).collect();
    let places = given.chunk_by(|a, b| a.0 == b.0);
    places
        .filter(|items| items.iter().all(|&(_, is_kept)| !is_kept))
        .map(|items| items[0].0)
        .collect()
}

fn middle_of(spans: &[&Span]) -> (Pixel, usize) {
    let size: usize = spans.iter().map(|span| span.cols.len()).sum();
    let mean = |of: fn(&Span) -> f64| {
        spans.iter().map(|span| of(span) * span.cols.len() as f64).sum::<f64>() / size as f64
    };
    let middle = Pixel {
        col: mean(|span| (span.cols.start + span.cols.end) as f64 / 2.0),
        row: mean(|span| span.row as f64 + 0.5),
    };
    let nearest = |span: &&Span| {
        let col = (middle.col as usize).clamp(span.cols.start, span.cols.end - 1);
        Pixel::center_of(Cell::new(span.row, col))
    };
    let marker =
        spans.iter().map(nearest).min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    (marker.unwrap_or_default(), size)
}
