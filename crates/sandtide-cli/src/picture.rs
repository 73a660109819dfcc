//! A map command's result, as a raster or as a picture.

use std::path::Path;

use anyhow::{Result, bail};
use sandtide_draw::Map;
use sandtide_files::Outputs;
use sandtide_geo::Frame;

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_picture(path: &Path) -> bool {
    matches!(&*extension(path), "png" | "gif")
}

/// Fails before any work is done, unless `path` can take a raster or a picture.
pub fn check(outputs: &Outputs, path: &Path) -> Result<()> {
    outputs.check(path)?;
    if !is_picture(path) && outputs.check_raster(path).is_err() {
        bail!("{}: an output's name must end in .tif, .asc, .npy, .png or .gif", path.display());
    }
    Ok(())
}

pub fn stage(outputs: &mut Outputs, path: &Path, map: &Map<'_>) -> Result<()> {
    let is_gif = extension(path) == "gif";
    Ok(outputs
        .stage(path, |file| if is_gif { map.write_gif(file) } else { map.write_png(file) })?)
}

/// The name of a frame's file without its folder, for a title.
pub fn file_name(frame: &Frame) -> String {
    Path::new(&frame.name).file_name().unwrap_or_default().to_string_lossy().into()
}
