//! Where a walk may end.

use std::collections::BTreeMap;

use sandtide_geo::{Frame, GroundSizes, Outline, Part, Pixel, Region, excerpt};

use crate::columns::{amounts, require_column};
use crate::patch::Patch;
use crate::site::Site;
use crate::{Error, Note, REFUGE_COLUMNS, Result, Runs, Span};

/// One of the places that were given as safe.
pub(crate) enum Safe {
    Region(Region),
    Spared,
}

/// What may become a refuge: each feature, each value of a raster, each stretch of spared ground, and each
/// other place. Shapes and cells are numbered by their position in `items`.
pub(crate) struct Candidates {
    pub items: Vec<Candidate>,
    pub patches: Vec<Patch>,
}

pub(crate) struct Candidate {
    name: Option<String>,
    capacity: Option<f64>,
    /// The position of its place among those given.
    place: usize,
    pub is_spared: bool,
    /// It then has no ground, but still takes up its number.
    is_left_out: bool,
    /// In pixel space, if it is a feature.
    pub parts: Vec<Part>,
    /// On the grid of its patch, or without one on the study's.
    pub spans: Vec<Span>,
    patch: Option<usize>,
}

/// How one gets into a candidate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Entry {
    /// Walkable ground leads into it.
    Direct,
    /// The nearest walkable ground stands in for it.
    Moved {
        to: Pixel,
        meters: f64,
    },
    None,
}

pub(crate) struct Refuges {
    pub names: Vec<String>,
    /// The people that each holds, if there is a limit.
    pub capacities: Vec<Option<f64>>,
    /// The cells of each, by its position in `names`. They may overlap.
    pub spans: Vec<Span>,
    /// How far each one that had to be moved was moved.
    pub moves: Vec<f64>,
    /// The same without the barriers, and with only the first refuge in each cell.
    pub cells: Runs,
    /// That position, for each candidate that was kept.
    pub numbers: Vec<Option<u32>>,
}

impl Candidates {
    /// Rasters are put `on_grid`, or else keep their own.
    pub fn new(places: &[Safe], site: &Site, on_grid: bool, notes: &mut Vec<Note>) -> Result<Self> {
        site.settings.capacity_column.iter().try_for_each(|name| require_in_any(places, name))?;
        let mut all = Self { items: Vec::new(), patches: Vec::new() };
        for (place, safe) in places.iter().enumerate() {
            let first = all.items.len();
            let own = match safe {
                Safe::Spared => all.add_spared(place, site, on_grid, notes)?,
                Safe::Region(region) => {
                    let own = region
                        .marks()
                        .filter(|_| !on_grid)
                        .map_or(&site.frame, |marks| &marks.frame);
                    all.add_region(
                        place,
                        region,
                        own,
                        site.settings.capacity_column.as_deref(),
                        notes,
                    )?;
                    own
                }
            };
            all.name_and_leave_out(first, &site.settings.without_refuges);
            let (patch, added) = (all.patches.len(), &mut all.items[first..]);
            if added.iter().all(|item| item.parts.is_empty()) {
                added.iter_mut().for_each(|item| item.patch = Some(patch));
                let runs =
                    Runs::new(own.shape, added.iter().flat_map(|item| item.spans.clone()), &[]);
                all.patches.push(Patch::new(runs, own, &site.frame, notes)?);
            }
        }
        all.require_left_out(&site.settings.without_refuges)?;
        Ok(all)
    }

    /// For the candidates from `first` on. Spared ground is numbered later, once it is known which is kept.
    fn name_and_leave_out(&mut self, first: usize, left_out: &[String]) {
        let given = self.items.iter_mut().enumerate().filter(|(_, item)| !item.is_spared);
        for (number, (_, item)) in (1..).zip(given).filter(|(_, (at, _))| *at >= first) {
            item.name.get_or_insert_with(|| u32::to_string(&number));
            if left_out.iter().any(|name| item.is_called(name)) {
                (item.is_left_out, item.parts, item.spans) = (true, Vec::new(), Vec::new());
            }
        }
    }

    fn require_left_out(&self, names: &[String]) -> Result<()> {
        let is_unknown = |name: &&String| !self.items.iter().any(|item| item.is_called(name));
        if let Some(name) = names.iter().find(is_unknown) {
            return Err(Error::NoSuchRefuge(excerpt(name)));
        }
        let is_none_left = !names.is_empty() && self.items.iter().all(|item| item.is_left_out);
        if is_none_left { Err(Error::NoRefugeLeft) } else { Ok(()) }
    }

    fn add(&mut self, place: usize, mut spans: Vec<Span>) -> &mut Candidate {
        spans.iter_mut().for_each(|span| span.value = self.items.len() as u32);
        self.items.push_mut(Candidate {
            name: None,
            capacity: None,
            place,
            is_spared: false,
            is_left_out: false,
            parts: Vec::new(),
            spans,
            patch: None,
        })
    }

    fn add_region(
        &mut self,
        place: usize,
        region: &Region,
        frame: &Frame,
        capacity_column: Option<&str>,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let mut labeled = BTreeMap::<u64, Vec<Span>>::new();
        region.cells(frame, Outline::IfNeeded, notes, |row, cols, label| {
            labeled.entry(label.to_bits()).or_default().push(Span { row, cols, value: 0 })
        })?;
        let names = region.features().and_then(|features| features.attributes.find(REFUGE_COLUMNS));
        let capacities = region.features().zip(capacity_column).and_then(|(features, name)| {
            Some(amounts(features, features.attributes.named(name)?, "capacity"))
        });
        for (label, spans) in labeled {
            let candidate = self.add(place, spans);
            if let Some(features) = region.features() {
                let index = f64::from_bits(label) as usize - 1;
                candidate.parts =
                    features.parts_of(index).iter().map(|part| part.in_pixels(frame)).collect();
                candidate.capacity =
                    capacities.as_ref().map_or(Ok(None), |capacity_of| capacity_of(index))?;
                candidate.name = names
                    .map(|names| names.get(index).trim().to_string())
                    .filter(|name| !name.is_empty());
            }
        }
        Ok(())
    }

    /// Adds each connected stretch that is large enough, and gives their grid.
    fn add_spared<'a>(
        &mut self,
        place: usize,
        site: &'a Site,
        on_grid: bool,
        notes: &mut Vec<Note>,
    ) -> Result<&'a Frame> {
        let frame = &site.hazard.raster.frame;
        let sizes = if on_grid || frame.transform.is_none() {
            site.sizes.clone()
        } else {
            GroundSizes::of(frame, &mut ())?
        };
        let (first, least) = (self.items.len(), site.settings.min_refuge);
        for stretch in site.hazard.spared().connected() {
            let area: f64 = stretch
                .iter()
                .map(|span| span.cols.len() as f64 * sizes.in_row(span.row).area())
                .sum();
            if area >= least * (1.0 - 1e-9) {
                self.add(place, stretch).is_spared = true;
            }
        }
        if self.items.len() == first {
            return Err(Error::NoSafeGround { least });
        }
        if !site.hazard.says_never {
            notes.push(Note::NodataIsSafe { layer: site.hazard.name() });
        }
        Ok(frame)
    }

    /// Positions on a candidate's edge, from which to look for walkable ground.
    pub fn outline<'a>(
        &'a self,
        candidate: &'a Candidate,
        site: &Site,
    ) -> Box<dyn Iterator<Item = Pixel> + 'a> {
        match candidate.patch {
            Some(patch) => Box::new(self.patches[patch].rim(&candidate.spans)),
            None => Box::new(site.plane.outline(&candidate.parts)),
        }
    }

    /// Keeps those that have an entry. Fails if a place is left with none. A move of over `tolerated`
    /// meters gets a warning.
    pub fn settle(
        &self,
        entries: &[Entry],
        site: &Site,
        tolerated: f64,
        notes: &mut Vec<Note>,
    ) -> Result<Refuges> {
        let (mut names, mut moves, mut numbers, mut spans) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut capacities, goal) = (Vec::new(), site.goal);
        let (mut far_moved, mut lost, mut spared) = (Vec::new(), Vec::new(), 0);
        for (candidate, &entry) in self.items.iter().zip(entries) {
            let is_kept = !matches!(entry, Entry::None);
            spared += usize::from(is_kept && candidate.is_spared);
            let name = candidate.name.clone().unwrap_or_else(|| format!("safe ground {spared}"));
            numbers.push(is_kept.then_some(names.len() as u32));
            if !is_kept {
                let is_missed = !candidate.is_spared && !candidate.is_left_out;
                lost.extend(is_missed.then_some((candidate.place, name)));
                continue;
            }
            let value = names.len() as u32;
            let own = candidate.patch.map_or_else(
                || candidate.spans.clone(),
                |patch| self.patches[patch].draw(&candidate.spans),
            );
            spans.extend(own.into_iter().map(|span| Span { value, ..span }));
            if let Entry::Moved { to, meters } = entry {
                spans.extend(site.frame.cell_at_pixel(to).map(|cell| Span::of_cell(cell, value)));
                far_moved.extend((meters > tolerated).then(|| (meters, excerpt(&name))));
                moves.push(meters);
            }
            names.push(name);
            capacities.push(candidate.capacity);
        }
        if !site.settings.may_lose_refuges {
            self.refuse_empty_places(&numbers, &lost, site)?;
        }
        if let Some((_, name)) = lost.first() {
            notes.push(Note::RefugesOutOfReach {
                goal,
                count: lost.len(),
                name: excerpt(name),
                limit: site.settings.snap,
            });
        }
        let count = far_moved.len();
        notes.extend(far_moved.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(
            |(meters, name)| match count {
                1 => Note::RefugeMoved { goal, name, meters },
                _ => Note::RefugesMoved { goal, count, name, meters },
            },
        ));
        Ok(Refuges {
            names,
            moves,
            numbers,
            capacities,
            cells: Runs::new(site.frame.shape, spans.clone(), &site.barriers.cells),
            spans,
        })
    }

    fn refuse_empty_places(
        &self,
        numbers: &[Option<u32>],
        lost: &[(usize, String)],
        site: &Site,
    ) -> Result<()> {
        let numbered: Vec<_> = self
            .items
            .iter()
            .zip(numbers)
            .filter(|(item, _)| !item.is_left_out)
            .map(|(item, number)| (item.place, number))
            .collect();
        let mut places = numbered.chunk_by(|a, b| a.0 == b.0);
        let Some(&[(place, _), ..]) =
            places.find(|items| items.iter().all(|(_, number)| number.is_none()))
        else {
            return Ok(());
        };
        Err(match lost.iter().find(|(own, _)| *own == place) {
            Some((_, name)) => Error::RefugeOutOfReach {
                goal: site.goal,
                name: excerpt(name),
                limit: site.settings.snap,
            },
            None => Error::NoSafeGround { least: site.settings.min_refuge },
        })
    }
}

impl Candidate {
    /// By its name, or by the "refuge 6" that results show for one that has only a number.
    fn is_called(&self, name: &str) -> bool {
        let mut spellings = [Some(name.trim()), name.trim().strip_prefix("refuge ")].into_iter();
        self.name.is_some() && spellings.any(|spelling| spelling == self.name.as_deref())
    }
}

/// A column may be missing from some of the refuges' layers, but not from all.
fn require_in_any(places: &[Safe], column: &str) -> Result<()> {
    let layers = places
        .iter()
        .filter_map(|safe| if let Safe::Region(region) = safe { region.features() } else { None });
    let found =
        layers.map(|features| require_column(features, column).map(drop)).reduce(Result::or);
    found.unwrap_or_else(|| Err(Error::NoColumns { layer: "the safe ground".into() }))
}

/// The nearest of whatever `search` finds from any of the positions. Each search is limited to the best
/// distance so far, so most end at once.
pub(crate) fn nearest_from<T>(
    positions: impl Iterator<Item = Pixel>,
    limit: f64,
    search: impl Fn(Pixel, f64) -> Option<(T, f64)>,
) -> Option<(T, f64)> {
    positions.fold(None, |best, from| {
        let least = best.as_ref().map(|&(_, meters)| meters);
        search(from, least.unwrap_or(limit))
            .filter(|&(_, meters)| least.is_none_or(|least| meters < least))
            .or(best)
    })
}
