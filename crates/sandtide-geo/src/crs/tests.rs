//! The expected coordinates are pyproj's. `python/tests/maps/test_systems.py` compares many more.

use tiff_core::{Tag, TagValue};

use super::*;

const ESRI_WGS84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]"#;
const NOWHERE: Coord = Coord { x: f64::NAN, y: f64::NAN };

fn at(x: f64, y: f64) -> Coord {
    Coord { x, y }
}

fn epsg(code: u32) -> Crs {
    Crs::from_epsg(code).unwrap()
}

fn projected(method: &str, parameters: &[(&str, f64)]) -> String {
    let parameters =
        parameters.iter().map(|(name, value)| format!(r#"PARAMETER["{name}",{value}],"#));
    let parameters = String::from_iter(parameters);
    format!(r#"PROJCS["ours",{ESRI_WGS84},PROJECTION["{method}"],{parameters}UNIT["Meter",1]]"#)
}

fn utm() -> String {
    let parameters =
        [("False_Easting", 5e5), ("Central_Meridian", -123.0), ("Scale_Factor", 0.9996)];
    projected("Transverse_Mercator", &parameters)
}

fn from_lonlat(to: &Crs, near: Coord) -> Result<Reprojection, CrsError> {
    Reprojection::new(&Crs::wgs84(), to, near)
}

fn distance(a: Coord, b: Coord) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

fn keys(tags: &[Tag]) -> GeoKeys {
    GeoKeys::read(|code| tags.iter().find(|tag| tag.code == code).map(|tag| &tag.value))
}

fn from_keys(codes: &[(u16, u16)]) -> Crs {
    let entries = codes.iter().flat_map(|&(key, code)| [key, 0, 1, code]);
    let directory = [1, 1, 1, codes.len() as u16].into_iter().chain(entries).collect();
    keys(&[Tag::new(34735, TagValue::Short(directory))]).crs().unwrap()
}

#[test]
fn threads_can_share_them() {
    let reprojection = from_lonlat(&epsg(27700), at(-1.0, 52.0)).unwrap();
    let moved = || reprojection.apply(at(-1.0, 52.0));
    assert_eq!(std::thread::scope(|scope| scope.spawn(moved).join().unwrap()), moved());
}

#[test]
fn codes_parse() {
    assert_eq!(" epsg:2100".parse::<Crs>().unwrap().to_string(), "EPSG:2100");
    assert_eq!("4807".parse::<Crs>().unwrap().full_turn(), Some(400.0));
    assert!("900913".parse::<Crs>().unwrap().is_web_mercator());
    assert_eq!("EPSG:99".parse::<Crs>().err(), Some(CrsError::UnknownCode(99)));
    assert_eq!("UTM".parse::<Crs>().err(), Some(CrsError::NotCode("UTM".into())));
}

#[test]
fn every_code_survives_its_own_text() {
    let known = Vec::from_iter((2000..32767).filter_map(Crs::from_epsg));
    assert!(known.len() > 7000);
    for crs in known.iter().filter(|crs| crs.0.definition.is_some()) {
        let stated = wkt_read::read(&crs.wkt().unwrap()).unwrap();
        assert!(stated.has_layout_of(&crs.0), "{crs:?}");
    }
}

#[test]
fn text_gets_its_code_and_loses_a_false_one() {
    assert_eq!(Crs::from_wkt(&utm()).unwrap().epsg(), Some(32610));
    let edited = epsg(32610).wkt().unwrap().replace("-123", "-122");
    assert_eq!(Crs::from_wkt(&edited).unwrap().epsg(), None);
}

#[test]
fn text_that_is_cut_anywhere_is_refused() {
    let text = utm();
    for end in "PROJCS[".len()..text.len() {
        assert_eq!(Crs::from_wkt(&text[..end]).err(), Some(CrsError::CutShort), "{end}");
    }
}

#[test]
fn text_has_limits() {
    let nested = |depth| format!("{}1{}", "LOCAL_CS[".repeat(depth), "]".repeat(depth));
    assert!(Crs::from_wkt(&nested(32)).is_ok());
    assert_eq!(Crs::from_wkt(&nested(33)).err(), Some(CrsError::TooDeep));
    assert_eq!(Crs::from_wkt(&nested(9000)).err(), Some(CrsError::TooLong));
    assert_eq!(Crs::from_wkt("POINT(1)").err(), Some(CrsError::NotWkt));
}

#[test]
fn damaged_text_is_refused_or_can_be_written_again() {
    let mut random = fastrand::Rng::with_seed(1);
    let texts = [2056, 3031, 5513, 6933, 27572].map(|code| epsg(code).wkt().unwrap());
    for _ in 0..5000 {
        let mut text = random.choice(&texts).unwrap().clone();
        let place = random.usize(..text.len());
        let damage = random.choice(["", "\"", "[", "]", ",", "é", "-", "0", "e99"]).unwrap();
        text.replace_range(place..=place, damage);
        let Ok(crs) = Crs::from_wkt(&text) else { continue };
        let again = Crs::from_wkt(&crs.wkt().unwrap()).unwrap();
        assert!(crs.agrees_with(&again, &[at(1e5, 1e5)]), "{text}");
        let moved = from_lonlat(&crs, at(8.0, 47.0)).and_then(|way| way.apply(at(8.0, 47.0)));
        assert!(moved.iter().all(|moved| (moved.x + moved.y).is_finite()), "{text}");
    }
}

#[test]
fn a_parameter_is_never_ignored() {
    for extra in ["Azimuth", "Tilt"] {
        let crs = Crs::from_wkt(&projected("Transverse_Mercator", &[(extra, 5.0)])).unwrap();
        assert!(matches!(from_lonlat(&crs, at(0.0, 0.0)), Err(CrsError::NoProjection { .. })));
        assert!(Reprojection::new(&crs, &crs, NOWHERE).unwrap().is_identity());
    }
}

#[test]
fn only_the_unit_of_a_vertical_part_is_kept() {
    let vertical =
        r#"VERTCS["feet",VDATUM["NAVD88"],PARAMETER["Direction",1],UNIT["Foot",0.3048]]"#;
    let inside = format!("{},{vertical}]", utm().strip_suffix(']').unwrap());
    let compound = format!(r#"COMPD_CS["both",{},{vertical}]"#, utm());
    for text in [format!("{},{vertical}", utm()), inside, compound] {
        let crs = Crs::from_wkt(&text.replace("-123", "-122")).unwrap();
        assert_eq!((crs.unit(), crs.height_unit()), (Unit::Meters(1.0), Some(0.3048)));
        assert_eq!(crs.wkt(), Some(utm().replace("-123", "-122")));
        assert_eq!(keys(&GeoKeys::tags(&crs)).crs().unwrap().height_unit(), None);
    }
    assert_eq!((epsg(7415).epsg(), epsg(7415).height_unit()), (Some(28992), Some(1.0)));
}

#[test]
fn keys_state_the_unit_of_heights() {
    let height_unit = |vertical: &[_]| {
        let crs = from_keys(&[&[(1024, 1), (3072, 32610)], vertical].concat());
        let written = keys(&GeoKeys::tags(&crs)).crs().unwrap();
        assert_eq!((written.epsg(), written.height_unit()), (Some(32610), None));
        crs.height_unit().map(|meters| (meters * 1e7).round())
    };
    assert_eq!(height_unit(&[]), None);
    assert_eq!(height_unit(&[(4096, 6360)]), Some(3_048_006.0));
    assert_eq!(height_unit(&[(4096, 5703), (4099, 9002)]), Some(3_048_000.0));
}

#[test]
fn a_unit_key_makes_another_system() {
    let in_feet = from_keys(&[(1024, 1), (3072, 32610), (3076, 9002)]);
    assert_eq!((in_feet.epsg(), in_feet.unit()), (None, Unit::Meters(0.3048)));
    let moved = from_lonlat(&in_feet, NOWHERE).unwrap().apply(at(-123.0, 0.0)).unwrap();
    assert!(distance(moved, at(5e5 / 0.3048, 0.0)) < 1e-6);
}

#[test]
fn the_place_picks_the_shift() {
    // ED50 is shifted in one way for Denmark, and in another for Portugal.
    for (place, expected) in [
        (at(9.5, 56.0), at(9.50128121, 56.00062220)),
        (at(-8.5, 38.5), at(-8.49861225, 38.50118231)),
    ] {
        let way = from_lonlat(&epsg(4230), place).unwrap();
        let moved = way.apply(place).unwrap();
        assert!(distance(moved, expected) < 1e-7);
        assert!(distance(way.inverse().unwrap().apply(moved).unwrap(), place) < 1e-7);
        assert_eq!(way.accuracy(), 1.0);
    }
}

#[test]
fn a_shift_that_is_not_known_is_refused() {
    let failure = |code, near| from_lonlat(&epsg(code), near).err();
    assert!(matches!(failure(4610, at(110.0, 35.0)), Some(CrsError::NoDatumShift { .. })));
    assert!(matches!(failure(4230, at(150.0, -30.0)), Some(CrsError::NoDatumShiftNear { .. })));
    assert!(matches!(failure(4230, at(120.0, 120.0)), Some(CrsError::Uncovered(_))));
}

#[test]
fn no_place_is_needed_without_a_choice() {
    for code in [32610, 26910, 25832, 2100] {
        let way = from_lonlat(&epsg(code), at(45.0, -123.0)).unwrap();
        assert_eq!(way.apply(at(45.0, -123.0)), Err(CrsError::Uncovered(at(45.0, -123.0))));
    }
    assert!(from_lonlat(&epsg(27700), at(52.0, -1.0)).is_ok(), "swapped");
}

#[test]
fn datums_that_count_as_one_move_nothing() {
    let way = Reprojection::new(&epsg(25832), &epsg(32632), at(5e5, 5.5e6)).unwrap();
    assert_eq!((way.is_identity(), way.accuracy()), (true, 1.0));
    assert!(!epsg(32632).agrees_with(&epsg(23032), &[at(5e5, 5.5e6)]));
}

#[test]
fn world_maps_go_there_and_back() {
    let mut random = fastrand::Rng::with_seed(2);
    let south = [("Standard_Parallel_1", -20.0), ("Standard_Parallel_2", -40.0)];
    for (method, parameters) in [
        ("Mollweide", &[][..]),
        ("Sinusoidal", &[]),
        ("Behrmann", &[]),
        ("Equidistant_Conic", &south),
    ] {
        let crs = Crs::from_wkt(&projected(method, parameters)).unwrap();
        let (back, ellipsoid) = Reprojection::unproject(&crs).unwrap();
        let there = back.inverse().unwrap();
        assert_eq!(ellipsoid.semi_major, 6_378_137.0);
        for _ in 0..5000 {
            let place = at(random.f64() * 360.0 - 180.0, random.f64() * 179.8 - 89.9);
            let again = back.apply(there.apply(place).unwrap()).unwrap();
            assert!(distance(again, place) < 1e-7, "{method} {place:?}");
        }
        assert!(back.apply(at(3e7, 3e7)).is_err(), "{method}");
    }
}
