//! Choosing the shift between two datums.
//!
//! Only Helmert shifts are used, since grid files do not come with sandtide.

use std::sync::LazyLock;

use geo::Coord;
use proj_core::{
    AreaOfUse, CoordinateOperation, CoordinateOperationId, DatumToWgs84, Ellipsoid, HelmertParams,
    OperationDomain, OperationMethod, SelectionOptions, Transform, ellipsoid,
};

use super::datum::{self, Datum, WGS84};
use super::formulas::{TwoWay, geographic};

/// A shift that is not stated to be this good, in meters, is not used.
const WORST_ACCURACY: f64 = 50.0;
/// How far, in degrees, a shift is used beyond its area. Many areas end at the shore.
const MARGIN: f64 = 0.5;
/// How far, in meters, a modern datum without a shift of its own is taken to be from WGS 84.
const GLOBAL_ACCURACY: f64 = 2.0;
const ETRS89: u32 = 6258;

/// The registry's single steps between datums, those by a grid included.
static OPERATIONS: LazyLock<Vec<CoordinateOperation>> = LazyLock::new(|| {
    let all = (1024..32767).map(CoordinateOperationId).filter_map(proj_core::lookup_operation);
    let is_chain = |method: &_| matches!(method, &OperationMethod::Concatenated { .. });
    all.filter(|each| !each.deprecated && !is_chain(&each.method)).collect()
});

/// One step from a datum to another.
#[derive(Clone)]
pub struct Leg {
    method: OperationMethod,
    /// Those of the method's own source and target.
    ellipsoids: [Ellipsoid; 2],
    pub is_backward: bool,
    /// In meters, or 0 if it is not stated.
    pub accuracy: f64,
}

/// Which of the registry's shifts may be used.
#[derive(Clone, Copy)]
pub enum Scope {
    /// Those for this longitude and latitude.
    At(Coord),
    /// One that has no rival, wherever it is for.
    Unrivaled,
    /// All of them.
    Anywhere,
}

/// The steps from one datum to the other.
pub fn route(from: &Datum, to: &Datum, scope: Scope) -> Option<Vec<Leg>> {
    if from.is_same(to) || restates(from, to) || restates(to, from) {
        return Some(Vec::new());
    }
    let registered = |datum: &Datum| datum.family().filter(|_| datum.to_wgs84.is_none());
    let direct = registered(from).zip(registered(to)).and_then(|(a, b)| best(a, b, scope));
    if let Some(direct) = direct {
        return Some(vec![direct]);
    }
    let back = to_wgs84(to, scope)?.into_iter().rev();
    let back = back.map(|leg| Leg { is_backward: !leg.is_backward, ..leg });
    Some(to_wgs84(from, scope)?.into_iter().chain(back).collect())
}

/// Whether a datum without a code has the ellipsoid and a shift of one with a code.
fn restates(custom: &Datum, known: &Datum) -> bool {
    custom.code.is_none()
        && datum::same_ellipsoid(custom.ellipsoid, known.ellipsoid)
        && custom.to_wgs84.zip(known.family()).is_some_and(|(shift, code)| {
            shift != HelmertParams::identity() && registered_as(code, &shift).is_some()
        })
}

fn registered_as(code: u32, shift: &HelmertParams) -> Option<&'static CoordinateOperation> {
    let is_same = |link: &Link| match &link.operation.method {
        OperationMethod::Helmert { params } => datum::same_shift(params, shift),
        _ => false,
    };
    let mut forward = links(code).filter(|link| link.to == WGS84 && !link.is_backward);
    forward.find(is_same).map(|link| link.operation)
}

fn to_wgs84(datum: &Datum, scope: Scope) -> Option<Vec<Leg>> {
    let helmert = |params, accuracy| {
        let ellipsoids = [datum.ellipsoid, ellipsoid::WGS84];
        vec![Leg {
            method: OperationMethod::Helmert { params },
            ellipsoids,
            is_backward: false,
            accuracy,
        }]
    };
    if datum.code == Some(WGS84) {
        return Some(Vec::new());
    }
    if let Some(shift) = datum.to_wgs84 {
        let stated = datum.family().and_then(|code| registered_as(code, &shift)?.accuracy);
        return Some(helmert(shift, stated.map_or(0.0, |stated| stated.meters)));
    }
    // A weather model takes the longitudes and latitudes of its maps onto its sphere as they are.
    if datum.is_bare_sphere() {
        return Some(Vec::new());
    }
    if let Some(direct) = datum.family().and_then(|code| best(code, WGS84, scope)) {
        return Some(vec![direct]);
    }
    if is_global(datum) {
        return Some(helmert(HelmertParams::identity(), GLOBAL_ACCURACY));
    }
    let code = datum.family()?;
    let through =
        |link: Link| Some(vec![best(code, link.to, scope)?, best(link.to, WGS84, scope)?]);
    let has_rivals = matches!(scope, Scope::Unrivaled) && links(code).any(|link| link.to == WGS84);
    let detours = links(code).filter(|_| !has_rivals).filter_map(through);
    detours
        .filter(|legs| accuracy(legs) <= WORST_ACCURACY)
        .min_by(|a, b| accuracy(a).total_cmp(&accuracy(b)))
}

pub fn accuracy(legs: &[Leg]) -> f64 {
    legs.iter().fold(0.0, |sum, leg| sum + leg.accuracy)
}

/// Whether a datum is centered on the Earth. Its ellipsoid does not prove it: Greece's is 300 m off.
fn is_global(datum: &Datum) -> bool {
    let links = Vec::from_iter(datum.family().into_iter().flat_map(links));
    let lengths = links.iter().filter_map(|link| {
        let is_to_global = Datum::from_epsg(link.to)?.has_global_ellipsoid();
        translation(&link.operation.method).filter(|_| is_to_global)
    });
    // The datums of British railway projects are ETRS89 bent by a grid.
    let is_bent = links.iter().any(|link| link.to == ETRS89 && link.operation.uses_grids());
    datum.has_global_ellipsoid() && lengths.reduce(f64::min).map_or(!is_bent, |least| least < 3.0)
}

/// How far a Helmert shift moves the Earth's center, in meters.
fn translation(method: &OperationMethod) -> Option<f64> {
    let [x, y, z] = match method {
        OperationMethod::Identity => [0.0; 3],
        OperationMethod::Helmert { params } => [params.dx(), params.dy(), params.dz()],
        OperationMethod::GeocentricAffine { params } => params.translation(),
        _ => return None,
    };
    Some(x.hypot(y).hypot(z))
}

/// One of the registry's operations, seen from one of its ends.
struct Link {
    operation: &'static CoordinateOperation,
    to: u32,
    is_backward: bool,
}

fn links(from: u32) -> impl Iterator<Item = Link> {
    OPERATIONS.iter().filter_map(move |operation| {
        let source = datum::family(operation.source_datum_epsg?);
        let target = datum::family(operation.target_datum_epsg?);
        let is_backward = target == from;
        let to = if is_backward { source } else { target };
        ((source == from) != is_backward).then_some(Link { operation, to, is_backward })
    })
}

/// The most accurate shift in scope, ranked as PROJ does.
fn best(from: u32, to: u32, scope: Scope) -> Option<Leg> {
    let mut usable = links(from)
        .filter(|link| link.to == to)
        .filter_map(|link| Some((link.operation, Leg::new(&link)?)));
    let point = match scope {
        Scope::At(point) => point,
        Scope::Anywhere => return usable.next().map(|(_, leg)| leg),
        Scope::Unrivaled => {
            let (_, leg) = usable.next()?;
            return usable.all(|(_, rival)| rival.method == leg.method).then_some(leg);
        }
    };
    let ranked = usable.flat_map(|(operation, leg)| {
        operation.areas_of_use.iter().filter_map(move |area| {
            let gap = gap(area, point);
            // Areas are boxes, so one for the sea takes in much land.
            let is_at_sea = area.name.contains("- offshore");
            let size = width(area) * (area.north - area.south);
            let rank = (gap, operation.superseded, is_at_sea, leg.accuracy, size);
            (gap <= MARGIN).then(|| (rank, leg.clone()))
        })
    });
    ranked.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, leg)| leg)
}

fn width(area: &AreaOfUse) -> f64 {
    area.east - area.west + if area.east < area.west { 360.0 } else { 0.0 }
}

/// How many degrees a point lies outside an area.
fn gap(area: &AreaOfUse, point: Coord) -> f64 {
    let from_west = (point.x - area.west).rem_euclid(360.0);
    let sideways = (from_west - width(area)).min(360.0 - from_west);
    sideways.max(area.south - point.y).max(point.y - area.north).max(0.0)
}

impl Leg {
    fn new(link: &Link) -> Option<Self> {
        let operation = link.operation;
        let accuracy = operation.accuracy?.meters;
        let ends = [operation.source_datum_epsg?, operation.target_datum_epsg?];
        let [source, target] = ends.map(Datum::from_epsg);
        let ellipsoids = [source?.ellipsoid, target?.ellipsoid];
        let is_usable = translation(&operation.method).is_some() && accuracy <= WORST_ACCURACY;
        let method = operation.method.clone();
        let is_backward = link.is_backward;
        is_usable.then_some(Self { method, ellipsoids, is_backward, accuracy })
    }

    /// Whether it leaves every longitude and latitude as it is.
    pub fn is_null(&self) -> bool {
        let null = OperationMethod::Helmert { params: HelmertParams::identity() };
        let [source, target] = self.ellipsoids;
        self.method == OperationMethod::Identity
            || self.method == null && datum::same_ellipsoid(source, target)
    }

    /// Its arithmetic, in degrees from Greenwich.
    pub fn formulas(&self) -> Option<Box<TwoWay>> {
        let [source, target] = self.ellipsoids.map(|each| geographic(each, DatumToWgs84::Unknown));
        let options = SelectionOptions::new().with_coordinate_operation(CoordinateOperation {
            id: None,
            name: String::new(),
            source_crs_epsg: None,
            target_crs_epsg: None,
            source_datum_epsg: None,
            target_datum_epsg: None,
            accuracy: None,
            areas_of_use: Default::default(),
            deprecated: false,
            preferred: true,
            approximate: false,
            superseded: false,
            domain: OperationDomain::HorizontalOnly,
            method: self.method.clone(),
        });
        TwoWay::new(
            Transform::from_crs_defs_with_selection_options(&source?, &target?, options).ok()?,
        )
    }
}
