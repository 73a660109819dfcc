//! Moving coordinates from one system to another.

use std::sync::Arc;

use geo::Coord;

use super::formulas::{Formulas, TwoWay};
use super::shift::{self, Leg, Scope};
use super::{Crs, CrsError, Unit};

/// The two radii of a datum's ellipsoid, in meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    /// At the equator.
    pub semi_major: f64,
    /// At the poles.
    pub semi_minor: f64,
}

/// The way from one system's coordinates to another's. `x` is the easting or longitude, and `y` the
/// northing or latitude, each in its system's own unit.
#[derive(Clone)]
pub struct Reprojection {
    steps: Vec<Step>,
    accuracy: f64,
}

#[derive(Clone)]
struct Step {
    action: Arc<Action>,
    is_backward: bool,
}

enum Action {
    /// From degrees east of Greenwich to a system's coordinates.
    Lay {
        meridian: f64,
        formulas: Option<Formulas>,
        /// The degrees or meters in the system's unit.
        unit: f64,
    },
    Shift(Box<TwoWay>),
}

impl Reprojection {
    /// `near` is a point of the data, in `from`'s coordinates. It picks the datum shift that is meant
    /// for that place, which is then applied to every point. If it is no place on Earth, this still
    /// succeeds where there is nothing to pick.
    ///
    /// Two spellings of one system give the identity, even if its projection cannot be computed.
    ///
    /// # Errors
    ///
    /// If a projection cannot be computed, or no good datum shift is known. Ignoring a shift would
    /// move points by hundreds of meters.
    pub fn new(from: &Crs, to: &Crs, near: Coord) -> Result<Self, CrsError> {
        if from.0.is_spelled_like(&to.0) {
            return Ok(Self::identity());
        }
        let no_projection =
            || CrsError::NoProjection { from: from.to_string(), to: to.to_string() };
        let legs = choose_shift(from, to, near).ok_or_else(no_projection)??;
        let accuracy = shift::accuracy(&legs);
        let legs = Vec::from_iter(legs.iter().filter(|leg| !leg.is_null()));
        if legs.is_empty() && from.0.has_layout_of(&to.0) {
            return Ok(Self { steps: Vec::new(), accuracy });
        }
        let steps = [Step::lay(from).map(Step::reversed)]
            .into_iter()
            .chain(legs.into_iter().map(Step::shift))
            .chain([Step::lay(to)]);
        Ok(Self { steps: steps.collect::<Option<_>>().ok_or_else(no_projection)?, accuracy })
    }

    /// To longitude and latitude in degrees on the system's own datum, with that datum's ellipsoid.
    /// It needs no shift, so it is `None` only if the projection cannot be computed.
    pub fn unproject(from: &Crs) -> Option<(Self, Ellipsoid)> {
        let shape = from.0.definition.as_ref()?.datum.ellipsoid;
        let ellipsoid = Ellipsoid { semi_major: shape.semi_major_axis(), semi_minor: shape.b() };
        Some((Self { steps: vec![Step::lay(from)?.reversed()], accuracy: 0.0 }, ellipsoid))
    }

    /// The one that leaves every point as it is.
    pub fn identity() -> Self {
        Self { steps: Vec::new(), accuracy: 0.0 }
    }

    /// Whether it leaves every point as it is, to the bit.
    pub fn is_identity(&self) -> bool {
        self.steps.is_empty()
    }

    /// The meters to which its datum shift is stated to be good. It is 0 without a shift, and for a
    /// file's own shift that EPSG does not list. Datums that count as one, such as NAD83 and WGS 84,
    /// have an accuracy even though no point moves.
    pub fn accuracy(&self) -> f64 {
        self.accuracy
    }

    /// The way back, by the same datum shift.
    ///
    /// # Errors
    ///
    /// If a step has no inverse. Every projection and shift that sandtide computes has one.
    pub fn inverse(&self) -> Result<Self, CrsError> {
        let steps = self.steps.iter().rev().cloned().map(Step::reversed).collect();
        Ok(Self { steps, accuracy: self.accuracy })
    }

    /// Moves a point. Unless this is the identity, a longitude comes out within half a turn of 0.
    ///
    /// # Errors
    ///
    /// [`CrsError::Uncovered`] if the point has no place in one of the systems.
    pub fn apply(&self, point: Coord) -> Result<Coord, CrsError> {
        let moved = self.steps.iter().try_fold(point, |point, step| {
            step.apply(point).filter(|moved| moved.x.is_finite() && moved.y.is_finite())
        });
        moved.ok_or(CrsError::Uncovered(point))
    }
}

/// `None` if one of the systems has no datum.
fn choose_shift(from: &Crs, to: &Crs, near: Coord) -> Option<Result<Vec<Leg>, CrsError>> {
    let (ours, theirs) = (&from.0.definition.as_ref()?.datum, &to.0.definition.as_ref()?.datum);
    let route = |scope| shift::route(ours, theirs, scope);
    let unproject = Reprojection::unproject(from);
    let locate = |point| unproject.as_ref()?.0.apply(point).ok().map(Scope::At);
    let place = locate(near);
    // A point with its coordinates swapped lands off the map, where the caller can say so.
    let if_swapped = || route(locate(Coord { x: near.y, y: near.x })?);
    if let Some(legs) = route(place.unwrap_or(Scope::Unrivaled)).or_else(if_swapped) {
        return Some(Ok(legs));
    }
    unproject.as_ref()?;
    let (from, to) = (from.to_string(), to.to_string());
    Some(Err(match (route(Scope::Anywhere), place) {
        (None, _) => CrsError::NoDatumShift { from, to },
        (_, Some(_)) => CrsError::NoDatumShiftNear { from, to, near },
        (_, None) => CrsError::Uncovered(near),
    }))
}

impl Step {
    fn lay(crs: &Crs) -> Option<Self> {
        let definition = crs.0.definition.as_ref()?;
        let (Unit::Degrees(unit) | Unit::Meters(unit)) = crs.unit() else { return None };
        let formulas = match &definition.projection {
            Some(projection) => Some(Formulas::new(projection, definition.datum.ellipsoid)?),
            None => None,
        };
        let action = Action::Lay { meridian: definition.datum.meridian, formulas, unit };
        Some(Self { action: Arc::new(action), is_backward: false })
    }

    fn shift(leg: &Leg) -> Option<Self> {
        Some(Self {
            action: Arc::new(Action::Shift(leg.formulas()?)),
            is_backward: leg.is_backward,
        })
    }

    fn reversed(self) -> Self {
        Self { is_backward: !self.is_backward, ..self }
    }

    fn apply(&self, point: Coord) -> Option<Coord> {
        match &*self.action {
            Action::Shift(shift) => shift.apply(point, self.is_backward),
            Action::Lay { meridian, formulas, unit } => {
                let convert = |point| match formulas {
                    Some(formulas) => formulas.apply(point, self.is_backward),
                    None => Some(point),
                };
                match self.is_backward {
                    true => moved_east(convert(point * *unit)?, *meridian),
                    false => Some(convert(moved_east(point, -meridian)?)? / *unit),
                }
            }
        }
    }
}

/// Adds to a longitude, and keeps it within ±180°. `None` beyond a pole.
fn moved_east(point: Coord, degrees: f64) -> Option<Coord> {
    let east = point.x + degrees;
    let x = if east.abs() > 180.0 + 1e-9 { east - 360.0 * (east / 360.0).round() } else { east };
    (point.y.abs() <= 90.0 + 1e-9).then_some(Coord { x, y: point.y.clamp(-90.0, 90.0) })
}
