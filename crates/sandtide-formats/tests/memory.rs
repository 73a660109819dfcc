//! Files in memory, with no disk and no command.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use sandtide::{Grid, Shape};
use sandtide_formats::{Decoder, Options, Result, Wanted, encode};
use sandtide_geo::{Budget, Frame, Layer, Statistics};
use tiff_core::Compression;
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

/// Reads the first of the files.
fn read(files: &[(&str, &[u8])], bytes: f64) -> Result<Layer> {
    let mut store = BTreeMap::from_iter(
        files.iter().map(|&(name, bytes)| (name.into(), Arc::new(bytes.to_vec()))),
    );
    let options = Options { budget: Budget { bytes }, ..Options::default() };
    Decoder { store: &mut store, options: &options, notes: &mut Vec::new() }
        .layer(Path::new(files[0].0), &Wanted::default())
}

#[test]
fn a_grid_of_mostly_nodata_comes_back_with_its_limit() {
    let shape = Shape::new(700, 900).unwrap();
    let mut values = Grid::filled(shape, f64::NAN).unwrap();
    (values[(300, 300)], values[(699, 899)]) = (1.5, f64::INFINITY);
    let (mut tiff, mut npy) = (Cursor::new(Vec::new()), Vec::new());
    encode::tiff(
        &mut tiff,
        &Frame::bare(shape),
        &values,
        Statistics::of(values.values()),
        Some(0.1),
    )
    .unwrap();
    encode::npy(&mut npy, &values).unwrap();
    let aux = encode::aux_xml(0.1);
    for files in [&[("a", &tiff.get_ref()[..])][..], &[("a", &npy), ("a.aux.xml", aux.as_bytes())]]
    {
        let Ok(Layer::Raster(raster)) = read(files, f64::INFINITY) else { panic!("no raster") };
        assert_eq!(raster.metadata.limit, Some(0.1));
        assert!(
            raster
                .values
                .values()
                .iter()
                .zip(values.values())
                .all(|(a, b)| a.to_bits() == b.to_bits())
        );
    }
}

#[test]
fn what_does_not_fit_is_too_large_and_never_damaged() {
    let mut one_strip = Cursor::new(Vec::new());
    let mut writer = TiffWriter::new(&mut one_strip, WriteOptions::default()).unwrap();
    let image = ImageBuilder::new(500, 500)
        .sample_type::<f64>()
        .strips(500)
        .compression(Compression::Deflate);
    let image = writer.add_image(image).unwrap();
    writer.write_block(&image, 0, &vec![1.0f64; 250_000]).unwrap();
    writer.finish().unwrap();
    let matrix = ("1,".repeat(499) + "1\n").repeat(500);
    let points = format!("x,y\n{}", "1,2\n".repeat(50_000));

    for file in [one_strip.get_ref(), matrix.as_bytes(), points.as_bytes()] {
        for bytes in [1e4, 1e6, 2.2e6] {
            let error = read(&[("a", file)], bytes).unwrap_err();
            assert!(error.is_out_of_memory(), "{error}");
        }
        read(&[("a", file)], 1e7).unwrap();
    }
}
