//! Land-cover classes, road speeds, people and roads, through a whole study.
#![no_main]

use sandtide::{Engine, Grid};
use sandtide_formats::{Columns, Decoder, Wanted};
use sandtide_geo::{Budget, Frame, Layer, Place, Raster};
use sandtide_study::{Classes, Cover, Departure, LandCover, Layers, Scene, Settings};

fn read(decoder: &mut Decoder) -> Option<Layers> {
    let frame = Frame { crs: "EPSG:3857".parse().ok(), ..sandtide_fuzz::frame() };
    let raster = |value: fn(usize) -> f64| {
        Raster::new(frame.clone(), Grid::from_fn(frame.shape, |cell| value(cell.col)).unwrap())
    };
    let _ = decoder.road_speeds("classes.csv".as_ref(), "highway");
    let mut classes = Classes::default();
    for row in decoder.classes("classes.csv".as_ref()).ok()? {
        classes.insert(row.class, Cover::new(&row.text, row.number).ok()?).ok()?;
    }
    let wanted = Wanted { columns: Columns::All, roads_within: None };
    Some(Layers {
        land_cover: Some(LandCover { raster: raster(|col| (1 + col % 2) as f64), classes }),
        people: decoder.layer("people".as_ref(), &wanted).ok().map(Place::from),
        roads: decoder.layer("roads".as_ref(), &wanted).ok(),
        safe: vec![Place::Edge],
        ..Layers::new(Layer::Raster(raster(|col| col as f64)))
    })
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let layers = sandtide_fuzz::decode(&["classes.csv", "people", "roads"], input, read);
    let settings = Settings { budget: Budget { bytes: 2e7 }, ..Settings::default() };
    if let Some(Ok(scene)) = layers.map(|layers| Scene::new(layers, settings, &mut Vec::new())) {
        let _ = scene.evacuate(Departure::default(), &Engine::default(), &mut Vec::new());
    }
});
