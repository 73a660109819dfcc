//! What may become a refuge: each feature, each value of a raster, and each stretch of spared ground.

use std::collections::BTreeMap;

use sandtide_geo::{
    Features, Frame, GroundSizes, Outline, Part, Pixel, Region, column_key, excerpt,
};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::geometry::patch::Patch;
use crate::geometry::runs::{Runs, Span};
use crate::ground::layout::Layout;
use crate::hazard::gates::Gates;
use crate::layers::columns::{NO_COLUMN, amounts, require_column};
use crate::note::Note;

/// The last two are those of FEMA's list of shelters, whole and as a shapefile has it.
const CAPACITY_COLUMNS: [&str; 3] = ["capacity", "evacuationcapacity", "evaccap"];
/// In English, Spanish, French, Japanese and Korean.
const CAPACITY_WORDS: [&str; 8] = [
    "capacity",
    "capacidad",
    "capacité",
    "capacite",
    "収容人",
    "収容可能人",
    "수용인원",
    "수용가능인원",
];

/// One of the places that were given as safe.
#[derive(Clone)]
pub(crate) enum Safe {
    Region(Region),
    /// The ground that the hazard never reaches. Only a user's word makes its nodata that.
    Spared {
        is_named: bool,
    },
}

/// Shapes and cells are numbered by their position in `items`.
pub(crate) struct Listing {
    pub items: Vec<Listed>,
    pub patches: Vec<Patch>,
}

#[derive(Default)]
pub(crate) struct Listed {
    /// Spared ground has none.
    pub name: Option<String>,
    pub capacity: Option<f64>,
    /// The position of its place among those given.
    pub place: usize,
    /// In pixel space, if it is a feature.
    pub parts: Vec<Part>,
    /// On the grid of its patch, or without one on the study's. One that is left out has none, but still
    /// takes up its number.
    pub spans: Vec<Span>,
    patch: Option<usize>,
}

impl Safe {
    pub fn region(&self) -> Option<&Region> {
        if let Self::Region(region) = self { Some(region) } else { None }
    }
}

impl Listing {
    /// Where the grid is walked, rasters are put on it. Otherwise they keep their own.
    pub fn new<'a>(
        places: impl Iterator<Item = &'a Safe> + Clone,
        layout: &Layout,
        gates: Option<&Gates>,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let capacity_column =
            description.plan.capacity_column.as_deref().filter(|&name| name != NO_COLUMN);
        if let Some(column) = capacity_column {
            require_in_any(places.clone(), column)?;
        }
        let mut listing = Self { items: Vec::new(), patches: Vec::new() };
        for (place, safe) in places.enumerate() {
            let (mut items, own_grid) = match safe {
                &Safe::Spared { is_named } => {
                    let gates = gates.ok_or(sandtide_geo::Error::SparedIsOnlySafe)?;
                    let stretches = spared(gates, layout, description)?;
                    if !is_named && !gates.says_never {
                        return Err(Error::NodataMayNotBeSafe { layer: gates.name() });
                    }
                    (stretches, Some(&gates.raster.frame))
                }
                Safe::Region(Region::Features(features)) => {
                    (of_features(features, &layout.frame, capacity_column, notes)?, None)
                }
                Safe::Region(region) => {
                    let marks = region.marks().filter(|_| !layout.is_walked);
                    let frame = marks.map_or(&layout.frame, |marks| &marks.frame);
                    (of_labels(region, frame, notes)?, Some(frame))
                }
            };
            let given_before = listing.items.iter().filter(|item| !item.is_spared()).count();
            for (offset, item) in items.iter_mut().enumerate() {
                item.place = place;
                item.patch = own_grid.map(|_| listing.patches.len());
                for span in &mut item.spans {
                    span.value = (listing.items.len() + offset) as u32;
                }
                if safe.region().is_some() {
                    item.name.get_or_insert_with(|| (given_before + offset + 1).to_string());
                }
                if description.plan.without_refuge.iter().any(|name| item.is_called(name)) {
                    item.parts.clear();
                    item.spans.clear();
                }
            }
            if let Some(frame) = own_grid {
                let runs =
                    Runs::new(frame.shape, items.iter().flat_map(|item| item.spans.clone()), &[]);
                listing.patches.push(Patch::new(runs, frame, &layout.frame, notes)?);
            }
            listing.items.append(&mut items);
        }
        listing.require_left_out(&description.plan.without_refuge)?;
        Ok(listing)
    }

    fn require_left_out(&self, names: &[String]) -> Result<()> {
        let is_unknown = |name: &&String| !self.items.iter().any(|item| item.is_called(name));
        if let Some(name) = names.iter().find(is_unknown) {
            return Err(Error::NoSuchRefuge(excerpt(name)));
        }
        if !names.is_empty() && self.items.iter().all(Listed::is_left_out) {
            return Err(Error::NoRefugeLeft);
        }
        Ok(())
    }

    /// Positions on an item's edge, from which to look for walkable ground.
    pub fn outline(&self, item: &Listed, layout: &Layout) -> Vec<Pixel> {
        match item.patch {
            Some(patch) => self.patches[patch].rim(&item.spans).collect(),
            None => layout.plane.outline(&item.parts).collect(),
        }
    }

    /// The cells of the study's grid that show an item.
    pub fn cells(&self, item: &Listed) -> Vec<Span> {
        match item.patch {
            Some(patch) => self.patches[patch].draw(&item.spans),
            None => item.spans.clone(),
        }
    }
}

impl Listed {
    pub fn is_spared(&self) -> bool {
        self.name.is_none()
    }

    pub fn is_left_out(&self) -> bool {
        self.spans.is_empty()
    }

    /// By its name, or by the "refuge 6" that results show for one that has only a number.
    fn is_called(&self, name: &str) -> bool {
        let name = name.trim();
        self.name
            .as_deref()
            .is_some_and(|own| own == name || name.strip_prefix("refuge ") == Some(own))
    }
}

fn of_features(
    features: &Features,
    frame: &Frame,
    capacity_column: Option<&str>,
    notes: &mut Vec<Note>,
) -> Result<Vec<Listed>> {
    let mut items: Vec<Listed> = features.iter().map(|_| Listed::default()).collect();
    features.burn(frame, Outline::IfNeeded, notes, |row, cols, index| {
        items[index].spans.push(Span { row, cols, value: 0 });
    })?;
    let names = features.attributes.names();
    let capacities = capacity_column.and_then(|name| features.attributes.named(name));
    let capacity_of = capacities.map(|column| amounts(features, column, "capacity"));
    for (index, item) in items.iter_mut().enumerate() {
        let name = names.map_or("", |names| names.get(index).trim());
        item.name = (!name.is_empty()).then(|| name.into());
        if item.is_left_out() {
            continue;
        }
        item.parts = features.parts_of(index).iter().map(|part| part.in_pixels(frame)).collect();
        if let Some(capacity_of) = &capacity_of {
            item.capacity = capacity_of(index)?;
        }
    }
    Ok(items)
}

fn of_labels(region: &Region, frame: &Frame, notes: &mut Vec<Note>) -> Result<Vec<Listed>> {
    let mut labeled = BTreeMap::<u64, Listed>::new();
    region.cells(frame, Outline::IfNeeded, notes, |row, cols, label| {
        labeled.entry(label.to_bits()).or_default().spans.push(Span { row, cols, value: 0 });
    })?;
    Ok(labeled.into_values().collect())
}

/// Each connected stretch of spared ground that is large enough.
fn spared(gates: &Gates, layout: &Layout, description: &Description) -> Result<Vec<Listed>> {
    let frame = &gates.raster.frame;
    let sizes = if layout.is_walked || frame.transform.is_none() {
        layout.sizes.clone()
    } else {
        GroundSizes::of(frame, &mut ())?
    };
    let least = description.hazard.min_refuge;
    let area = |span: &Span| span.cols.len() as f64 * sizes.in_row(span.row).area();
    let mut stretches = gates.spared().connected();
    stretches.retain(|spans| spans.iter().map(area).sum::<f64>() >= least * (1.0 - 1e-9));
    if stretches.is_empty() {
        return Err(match gates.stopped {
            Some(minute) => Error::StoppedEarly {
                layer: gates.name(),
                minute: minute.0,
                has_limit: gates.says_never && description.hazard.hazard_time.is_none(),
            },
            None => Error::NoSafeGround { least },
        });
    }
    Ok(stretches.into_iter().map(|spans| Listed { spans, ..Listed::default() }).collect())
}

/// The first column among the refuges' layers that is known to hold capacities, or else that is named so.
pub(crate) fn usual_capacity_column(places: &[Safe]) -> Option<String> {
    let layers = places.iter().filter_map(|safe| safe.region()?.features());
    let known = layers.clone().find_map(|features| features.attributes.find(&CAPACITY_COLUMNS));
    let mut columns = layers.flat_map(|features| &features.attributes.columns);
    let likely = || {
        columns.find(|column| {
            CAPACITY_WORDS.iter().any(|word| column_key(&column.name).contains(word))
        })
    };
    Some(known.or_else(likely)?.name.clone())
}

/// A column may be missing from some of the refuges' layers, but not from all.
fn require_in_any<'a>(places: impl Iterator<Item = &'a Safe>, column: &str) -> Result<()> {
    let layers = places.filter_map(|safe| safe.region()?.features());
    let found =
        layers.map(|features| require_column(features, column).map(drop)).reduce(Result::or);
    found.unwrap_or_else(|| Err(Error::NoColumns { layer: "the safe ground".into() }))
}
