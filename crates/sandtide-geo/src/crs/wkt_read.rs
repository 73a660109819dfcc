//! What well-known text means, in OGC's two versions and ESRI's dialect.
//!
//! The crate proj-wkt is no substitute: it refuses ESRI's names for common projections and every
//! meridian but Greenwich, and takes a parameter whose name it does not know as zero.

use proj_core::HelmertParams;

use super::datum::{self, Datum};
use super::projection::{Method, Parameter, Projection};
use super::syntax::{self, Node, plain};
use super::{CrsError, Definition, System, Unit};

const VERSION_1: &[&str] = &["PROJCS", "GEOGCS", "GEOCCS", "LOCAL_CS"];
const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEODETIC: &[&str] = &["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
/// Systems that have a unit, but no longitudes and latitudes that can be computed.
const UNPLACED: &[&str] = &["LOCAL_CS", "GEOCCS", "ENGCRS", "ENGINEERINGCRS", "DERIVEDPROJCRS"];
const VERTICAL: &[&str] = &["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const WRAPPERS: &[&str] = &["COMPD_CS", "COMPOUNDCRS", "BOUNDCRS", "SOURCECRS"];
const UNITS: &[&str] = &["UNIT", "LENGTHUNIT", "ANGLEUNIT", "SCALEUNIT"];

/// The system as its text states it. The code that it claims is not checked.
pub fn read(text: &str) -> Result<System, CrsError> {
    let nodes = syntax::parse(text)?;
    let horizontal = find(&nodes, &[PROJECTED, GEODETIC, UNPLACED].concat());
    let node = horizontal.ok_or(CrsError::NotWkt)?;
    let unit = unit(node);
    let mut definition = definition(node, unit);
    if let Some(shift) = bound_shift(&nodes) {
        definition = definition.zip(shift).map(|(mut definition, shift)| {
            definition.datum.to_wgs84 = Some(shift);
            definition
        });
    }
    let vertical = find(&nodes, VERTICAL).or(node.child(VERTICAL));
    let third_axis = node.all(&["AXIS"]).find(|axis| direction(axis) == "up");
    Ok(System {
        epsg: node.code(),
        definition,
        height_unit: vertical.or(third_axis).and_then(unit_size),
        wkt: Some(without_vertical(node)),
        has_older_wkt: node.is(VERSION_1),
        ..System::unplaced(&node.name(), unit)
    })
}

/// The first system of a kind, looking into compound and bound ones.
fn find<'n, 'a>(nodes: &'n [Node<'a>], kind: &[&str]) -> Option<&'n Node<'a>> {
    nodes.iter().find_map(|node| match node.is(WRAPPERS) && !node.is(kind) {
        true => find(&node.children, kind),
        false => node.is(kind).then_some(node),
    })
}

/// Some programs put the vertical system inside the horizontal one.
fn without_vertical(node: &Node) -> String {
    match node.child(VERTICAL).and_then(|vertical| node.text.split_once(vertical.text)) {
        Some((before, after)) => format!("{}{after}", before.trim_end().trim_end_matches(',')),
        None => node.text.into(),
    }
}

fn direction(axis: &Node) -> String {
    axis.value(1).to_lowercase()
}

/// The unit of a node's numbers. A system may state it on each axis.
fn unit_node<'n, 'a>(node: &'n Node<'a>) -> Option<&'n Node<'a>> {
    node.child(&["AXIS"]).and_then(|axis| axis.child(UNITS)).or(node.child(UNITS))
}

/// In meters or radians.
fn unit_size(node: &Node) -> Option<f64> {
    unit_node(node)?.number(1).filter(|&size| size > 0.0)
}

/// The degrees in a node's angular unit. The usual two are exact, however their radians are rounded.
fn degrees(node: &Node) -> Option<f64> {
    if plain(unit_node(node)?.value(0)).contains("degree") {
        return Some(1.0);
    }
    let size = unit_size(node)?.to_degrees();
    Some([1.0, 0.9].into_iter().find(|usual| (size - usual).abs() < 1e-4).unwrap_or(size))
}

fn unit(node: &Node) -> Unit {
    let is_cartesian = node.child(&["CS"]).is_some_and(|cs| plain(cs.value(0)) == "cartesian");
    if node.is(GEODETIC) && !is_cartesian {
        Unit::Degrees(degrees(node).unwrap_or(1.0))
    } else {
        unit_size(node).map_or(Unit::Unknown, Unit::Meters)
    }
}

fn definition(node: &Node, unit: Unit) -> Option<Definition> {
    match unit {
        // A rotated pole's angles are not longitudes and latitudes.
        Unit::Degrees(_) if node.child(&["DERIVINGCONVERSION"]).is_some() => None,
        Unit::Degrees(_) if extension(node).contains("ob_tran") => None,
        Unit::Degrees(_) => Some(Definition::new(read_datum(node)?, None)),
        Unit::Meters(meters) if node.is(PROJECTED) => {
            let base = node.child(&["GEOGCS", "BASEGEOGCRS", "BASEGEODCRS"])?;
            let datum = read_datum(base)?;
            let projection = read_projection(node, &datum, degrees(base).unwrap_or(1.0), meters)?;
            Some(Definition::new(datum, Some(projection)))
        }
        _ => None,
    }
}

/// What GDAL adds in PROJ's notation where the older version has no words for it.
fn extension<'n>(node: &'n Node) -> &'n str {
    node.child(&["EXTENSION"]).map_or("", |extension| extension.value(1))
}

fn read_datum(geographic: &Node) -> Option<Datum> {
    let node = geographic.child(&["DATUM", "GEODETICDATUM", "TRF", "ENSEMBLE"])?;
    let shape = node.child(&["SPHEROID", "ELLIPSOID"])?;
    let semi_major = shape.number(1)? * unit_size(shape).unwrap_or(1.0);
    let ellipsoid = datum::ellipsoid(semi_major, shape.number(2)?)?;
    let name = node.name();
    let stated = [node.code(), geographic.code().and_then(proj_core::lookup_datum_code_for_crs)];
    let bare = name.trim_start_matches("D_").trim_end_matches(" ensemble");
    let spellings = [name.clone(), bare.into(), format!("D_{bare}"), format!("{bare} ensemble")];
    let named = spellings.iter().map(|name| proj_core::lookup_datum_code_for_name(name));
    let mut known = stated.into_iter().chain(named).flatten().filter_map(Datum::from_epsg);
    let known = known.find(|known| datum::same_ellipsoid(known.ellipsoid, ellipsoid));
    let to_wgs84 = match node.child(&["TOWGS84"]) {
        Some(shift) => Some(datum::shift(&Vec::from_iter((0..7).map_while(|i| shift.number(i))))?),
        None => None,
    };
    let meridian = match geographic.child(&["PRIMEM", "PRIMEMERIDIAN"]) {
        // Programs disagree on whether this one is in degrees or grads.
        Some(meridian) if plain(meridian.value(0)) == "paris" => datum::PARIS,
        Some(meridian) => meridian.number(1)? * degrees(meridian).unwrap_or(1.0),
        None => 0.0,
    };
    Some(Datum { code: known.and_then(|known| known.code), name, ellipsoid, meridian, to_wgs84 })
}

/// `angle` and `length` are the degrees and meters of a parameter that states no unit.
fn read_projection(system: &Node, datum: &Datum, angle: f64, length: f64) -> Option<Projection> {
    let conversion = system.child(&["CONVERSION"]).unwrap_or(system);
    let name = plain(conversion.child(&["PROJECTION", "METHOD"])?.value(0));
    let name = if name == "local" { "localorthographic".into() } else { name };
    let mut stated = Vec::new();
    let mut unread = Vec::new();
    if name == "behrmann" {
        stated.push((Parameter::Parallel1, 30.0));
    }
    for node in conversion.all(&["PARAMETER"]) {
        let label = plain(node.value(0));
        let value = node.number(1)?;
        let is_parallel = name.ends_with("1spvariantb") && label == "latitudeofnaturalorigin";
        match if is_parallel { Some(Parameter::Parallel1) } else { Parameter::named(&label) } {
            Some(known) if known.is_angle() => {
                stated.push((known, value * degrees(node).unwrap_or(angle)));
            }
            Some(known) => {
                let usual = if known.is_length() { length } else { 1.0 };
                stated.push((known, value * unit_size(node).unwrap_or(usual)));
            }
            None if label == "auxiliaryspheretype" && value == 0.0 => {}
            None => unread.push(format!("{label}={value}")),
        }
    }
    let axes = Vec::from_iter(system.all(&["AXIS"]).take(2).map(direction)).join(" ");
    let mut method = Method::named(&name);
    if method == Method::Krovak {
        // ESRI states the axes as a mirror and a turn.
        let turn = stated.extract_if(.., |(known, _)| *known == Parameter::Skew).last();
        match (&*unread.join(" "), turn.map(|(_, degrees)| degrees)) {
            ("", None) if axes == "south west" => method = Method::KrovakSouth,
            ("xscale=1 yscale=1", Some(0.0)) => (method, unread) = (Method::KrovakSouth, vec![]),
            ("xscale=-1 yscale=1", Some(90.0)) => unread.clear(),
            _ => stated.extend(turn),
        }
    }
    if method == Method::Mercator && extension(system).contains("+a=6378137 +b=6378137") {
        method = Method::WebMercator;
    }
    let has_usual_axes = match method {
        Method::TransverseMercatorSouth => ["", "west south"].contains(&&*axes),
        Method::KrovakSouth | Method::Other(_) => true,
        // Around a pole, both axes point north or both point south.
        _ => ["", "east north", "north east", "north north", "south south"].contains(&&*axes),
    };
    if !has_usual_axes {
        unread.push(axes);
    }
    if !unread.is_empty() || matches!(method, Method::Other(_)) {
        method = Method::Other(format!("{name} {} {}", unread.join(" "), extension(system)));
    }
    Some(Projection::new(method, stated, datum.ellipsoid))
}

/// The shift to WGS 84 of a bound horizontal system. It is `Some(None)` if it cannot be read.
fn bound_shift(nodes: &[Node]) -> Option<Option<HelmertParams>> {
    let bound = find(nodes, &["BOUNDCRS"])?;
    let target = bound.child(&["TARGETCRS"])?.child(GEODETIC)?;
    let operation = bound.child(&["ABRIDGEDTRANSFORMATION"])?;
    let method = plain(operation.child(&["METHOD"])?.value(0));
    let is_helmert = ["geocentrictranslations", "positionvector", "coordinateframe"];
    let reaches_wgs84 = read_datum(target)?.code == Some(datum::WGS84);
    if !reaches_wgs84 || !is_helmert.iter().any(|start| method.starts_with(start)) {
        return None;
    }
    let term = |name: &str| {
        operation.all(&["PARAMETER"]).find(|node| plain(node.value(0)) == name)?.number(1)
    };
    let sign = if method.starts_with("coordinateframe") { -1.0 } else { 1.0 };
    let moves = ["x", "y", "z"].map(|axis| term(&format!("{axis}axistranslation")));
    let turns = ["x", "y", "z"].map(|axis| Some(sign * term(&format!("{axis}axisrotation"))?));
    let parts_per_million = term("scaledifference").map(|ratio| (ratio - 1.0) * 1e6);
    let terms = moves.into_iter().chain(turns).chain([parts_per_million]).flatten();
    Some(datum::shift(&Vec::from_iter(terms)))
}
