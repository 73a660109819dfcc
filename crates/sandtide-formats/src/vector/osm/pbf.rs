//! OpenStreetMap's binary format: <https://wiki.openstreetmap.org/wiki/PBF_Format>. The messages here have
//! only the fields that are used, which spares every build a compiler of schemas.

use std::io::{BufRead, Read};

use flate2::bufread::ZlibDecoder;
use geo::Coord;
use prost::Message;
use prost::bytes::Bytes;
use sandtide_geo::excerpt;

use super::elements::{Visitor, value_of};
use crate::error::damaged;
use crate::store::File;
use crate::{Error, Result, Tags, VectorError};

/// The format's own limits, in bytes.
const LONGEST_HEADER: u64 = 64 << 10;
const LONGEST_BLOCK: u64 = 32 << 20;
const PLACES_ON_WAYS: &str = "LocationsOnWays";

#[derive(Message)]
struct BlobHeader {
    #[prost(string, tag = "1")]
    kind: String,
    #[prost(uint64, tag = "3")]
    size: u64,
}

#[derive(Message)]
struct Blob {
    #[prost(bytes = "bytes", optional, tag = "1")]
    raw: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "3")]
    zlib: Option<Bytes>,
}

#[derive(Message)]
struct HeaderBlock {
    #[prost(string, repeated, tag = "4")]
    required_features: Vec<String>,
    #[prost(string, repeated, tag = "5")]
    optional_features: Vec<String>,
}

#[derive(Message)]
struct Block {
    #[prost(bytes = "bytes", tag = "1")]
    strings: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    groups: Vec<Bytes>,
    /// In nanodegrees, like the offsets.
    #[prost(int32, optional, tag = "17")]
    granularity: Option<i32>,
    #[prost(int64, tag = "19")]
    lat_offset: i64,
    #[prost(int64, tag = "20")]
    lon_offset: i64,
}

#[derive(Message)]
struct Strings {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    all: Vec<Bytes>,
}

/// Its parts are decoded only by the pass that needs them.
#[derive(Message)]
struct Group {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    nodes: Vec<Bytes>,
    #[prost(bytes = "bytes", tag = "2")]
    dense: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "3")]
    ways: Vec<Bytes>,
}

/// One node, or many. Each number is the difference from the one before.
#[derive(Message)]
struct Nodes {
    #[prost(sint64, repeated, tag = "1")]
    ids: Vec<i64>,
    #[prost(sint64, repeated, tag = "8")]
    lats: Vec<i64>,
    #[prost(sint64, repeated, tag = "9")]
    lons: Vec<i64>,
    /// A single node's, as in a way.
    #[prost(uint32, repeated, tag = "2")]
    keys: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    values: Vec<u32>,
    /// For many nodes: each one's keys and values in turn, and then a 0.
    #[prost(uint32, repeated, tag = "10")]
    tags: Vec<u32>,
}

#[derive(Message)]
struct CodedWay {
    /// Indices of strings, like the values.
    #[prost(uint32, repeated, tag = "2")]
    keys: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    values: Vec<u32>,
    /// As differences.
    #[prost(sint64, repeated, tag = "8")]
    nodes: Vec<i64>,
    /// Their places, as differences too, if the file has that feature.
    #[prost(sint64, repeated, tag = "9")]
    lats: Vec<i64>,
    #[prost(sint64, repeated, tag = "10")]
    lons: Vec<i64>,
}

pub(super) fn scan(file: &File, mut visitor: Visitor) -> Result<()> {
    let mut reader = file.reader();
    let mut ways_have_places = false;
    while !reader.fill_buf()?.is_empty() {
        let mut length = [0; 4];
        reader.read_exact(&mut length).map_err(broken)?;
        let header: BlobHeader =
            decode(next(&mut reader, u32::from_be_bytes(length).into(), LONGEST_HEADER)?)?;
        let bytes = unpack(decode(next(&mut reader, header.size, LONGEST_BLOCK)?)?)?;
        match &*header.kind {
            "OSMHeader" => ways_have_places = check(decode(bytes)?)?,
            "OSMData" => decode::<Block>(bytes)?.visit(&mut visitor, ways_have_places)?,
            _ => {}
        }
    }
    Ok(())
}

fn next(reader: &mut impl Read, length: u64, most: u64) -> Result<Bytes> {
    if length > most {
        return Err(broken("a block is longer than the format allows"));
    }
    let mut bytes = vec![0; length as usize];
    reader.read_exact(&mut bytes).map_err(broken)?;
    Ok(bytes.into())
}

fn unpack(blob: Blob) -> Result<Bytes> {
    let Some(packed) = blob.zlib else {
        return Ok(blob
            .raw
            .ok_or_else(|| VectorError::OsmFeature("a compression other than zlib".into()))?);
    };
    let mut bytes = Vec::new();
    if ZlibDecoder::new(&packed[..])
        .take(LONGEST_BLOCK + 1)
        .read_to_end(&mut bytes)
        .map_err(broken)? as u64
        > LONGEST_BLOCK
    {
        return Err(broken("a block is longer than the format allows"));
    }
    Ok(bytes.into())
}

/// Tells whether ways hold the places of their nodes.
fn check(header: HeaderBlock) -> Result<bool> {
    match header.required_features.iter().find(|feature| {
        !["OsmSchema-V0.6", "DenseNodes", PLACES_ON_WAYS].contains(&feature.as_str())
    }) {
        Some(feature) => Err(VectorError::OsmFeature(excerpt(feature)).into()),
        None => Ok(header
            .required_features
            .iter()
            .chain(&header.optional_features)
            .any(|it| it == PLACES_ON_WAYS)),
    }
}

impl Block {
    fn visit(self, visitor: &mut Visitor, ways_have_places: bool) -> Result<()> {
        let strings: Strings = decode(self.strings.clone())?;
        for group in &self.groups {
            let group: Group = decode(group.clone())?;
            match visitor {
                Visitor::Nodes(take) => {
                    for nodes in group.nodes.into_iter().chain([group.dense]) {
                        self.visit_nodes(decode(nodes)?, &strings, take)?;
                    }
                    for way in group.ways.into_iter().filter(|_| ways_have_places) {
                        let CodedWay { nodes: ids, lats, lons, .. } = decode(way)?;
                        self.visit_nodes(
                            Nodes { ids, lats, lons, ..Nodes::default() },
                            &strings,
                            take,
                        )?;
                    }
                }
                Visitor::Ways(take) => {
                    for way in group.ways {
                        let CodedWay { keys, values, nodes, .. } = decode(way)?;
                        let tags = strings.tags(keys.into_iter().zip(values))?;
                        take(&Vec::from_iter(sums(nodes)), &|key| value_of(&tags, key))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn visit_nodes(
        &self,
        Nodes { ids, lats, lons, keys, values, tags }: Nodes,
        strings: &Strings,
        take: &mut impl FnMut(i64, Coord, Tags<'_, '_>) -> Result<()>,
    ) -> Result<()> {
        if ids.len() != lats.len() || ids.len() != lons.len() {
            return Err(broken("a node has no place"));
        }
        let degrees = |offset: i64, steps: i64| {
            (offset as f64 + f64::from(self.granularity.unwrap_or(100)) * steps as f64) / 1e9
        };
        let mut of_single = keys.into_iter().zip(values);
        let mut of_many = tags.into_iter();
        for (id, (lon, lat)) in sums(ids).zip(sums(lons).zip(sums(lats))) {
            let next_tag = || Some((of_many.next().filter(|&key| key != 0)?, of_many.next()?));
            let tags = strings.tags(of_single.by_ref().chain(std::iter::from_fn(next_tag)))?;
            let place =
                Coord { x: degrees(self.lon_offset, lon), y: degrees(self.lat_offset, lat) };
            // Osmium gives a way's missing node a place beyond the pole.
            if place.y.abs() <= 90.0 {
                take(id, place, &|key| value_of(&tags, key))?;
            }
        }
        Ok(())
    }
}

impl Strings {
    /// From the indices of each key and value.
    fn tags(&self, indices: impl Iterator<Item = (u32, u32)>) -> Result<Vec<(&str, &str)>> {
        indices.map(|(key, value)| Ok((self.get(key)?, self.get(value)?))).collect()
    }

    fn get(&self, index: u32) -> Result<&str> {
        let bytes = self.all.get(index as usize).ok_or_else(|| broken("a tag is missing"))?;
        Ok(str::from_utf8(bytes).unwrap_or_default())
    }
}

fn sums(differences: Vec<i64>) -> impl Iterator<Item = i64> {
    differences.into_iter().scan(0i64, |sum, difference| {
        *sum = sum.wrapping_add(difference);
        Some(*sum)
    })
}

fn decode<M: Message + Default>(bytes: Bytes) -> Result<M> {
    M::decode(bytes).map_err(broken)
}

fn broken(cause: impl std::fmt::Display) -> Error {
    damaged("OpenStreetMap file")(cause)
}
