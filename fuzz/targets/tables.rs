//! Land-cover classes, road speeds, people and roads, through a whole study.
#![no_main]

use sandtide::{Engine, Grid};
use sandtide_formats::{Columns, Decoder, Wanted};
use sandtide_geo::{Budget, Frame, Layer, Place, Raster};
use sandtide_study::{Classes, Cover, Description, Hazard, LandCover, Layers, Scene, Town};

fn raster(value: fn(usize) -> f64) -> Raster<f64> {
    let frame = Frame { crs: "EPSG:3857".parse().ok(), ..sandtide_fuzz::frame() };
    let values = Grid::from_fn(frame.shape, |cell| value(cell.col)).unwrap();
    Raster::new(frame, values)
}

fn read(decoder: &mut Decoder) -> Option<Layers> {
    let _ = decoder.road_speeds("classes.csv".as_ref(), "highway");
    let mut classes = Classes::default();
    for row in decoder.classes("classes.csv".as_ref()).ok()? {
        classes.insert(row.class, Cover::new(&row.text, row.number).ok()?).ok()?;
    }
    let wanted = Wanted::of(Columns::All);
    Some(Layers {
        land_cover: Some(LandCover { raster: raster(|col| (1 + col % 2) as f64), classes }),
        people: decoder.layer("people".as_ref(), &wanted).ok().map(Place::from),
        roads: decoder.layer("roads".as_ref(), &wanted).ok(),
        safe: vec![Place::Edge],
        ..Layers::default()
    })
}

fn evacuate(layers: Layers) -> sandtide_study::Result<()> {
    let description = Description { budget: Budget { bytes: 2e7 }, ..Description::default() };
    let notes = &mut Vec::new();
    let hazard = Hazard::new(Layer::Raster(raster(|col| col as f64)), &description, notes)?;
    let town = Town::new(layers, Some(&hazard), &description, notes)?;
    Scene::new(town, Some(hazard), description, notes)?
        .evacuate(&Engine::default(), notes)
        .map(drop)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(layers) = sandtide_fuzz::decode(&["classes.csv", "people", "roads"], input, read) {
        let _ = evacuate(layers);
    }
});
