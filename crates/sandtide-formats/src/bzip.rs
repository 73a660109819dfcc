//! OpenStreetMap's XML, as its archives compress it.

use std::io::Read;
use std::sync::Arc;

use bzip2::bufread::MultiBzDecoder;
use sandtide_geo::Budget;

use crate::error::damaged;
use crate::format::Format;
use crate::store::File;
use crate::{ArchiveError, Error, Result};

const MOST_UNPACKED: u64 = 1_000_000_000;
/// The size and the format are looked at after each such step.
const STEP: u64 = 1 << 20;

/// The same file with its bytes unpacked, in memory.
pub(crate) fn unpack(packed: &File, budget: Budget) -> Result<File> {
    let mut decoder = MultiBzDecoder::new(packed.reader());
    let with_bytes = |bytes| File { source: Arc::new(bytes), ..packed.clone() };
    let mut read_step = |bytes: &mut Vec<u8>| {
        decoder.by_ref().take(STEP).read_to_end(bytes).map_err(damaged("bzip2 file"))
    };
    let mut bytes = Vec::new();
    read_step(&mut bytes)?;
    let format = Format::of(&with_bytes(bytes.clone()))?;
    if !matches!(format, Format::OsmXml | Format::OsmJson | Format::GraphMl) {
        return Err(Error::Packed("bzip2"));
    }
    while read_step(&mut bytes)? > 0 {
        if bytes.len() as u64 > MOST_UNPACKED {
            return Err(ArchiveError::TooLarge { most: MOST_UNPACKED }.into());
        }
        // The list doubles as it grows.
        budget.require(4.0 * bytes.len() as f64, || "its unpacked bytes".into())?;
    }
    Ok(with_bytes(bytes))
}
