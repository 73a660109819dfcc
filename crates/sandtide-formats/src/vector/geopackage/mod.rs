//! The vector layers of a GeoPackage, read by SQLite from a copy in memory.

mod geometry;
mod wal;

use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB, OptionalExtension};
use sandtide_geo::{Crs, Features, excerpt};

use super::Collector;
use crate::error::{damaged, listed};
use crate::store::File;
use crate::{Decoder, Error, Note, Result, VectorError, advice};

/// A layer may be a view, whose query could run forever. It gets this many of SQLite's steps for each
/// byte of the file.
const STEPS_A_BYTE: usize = 100;

/// The most bytes that SQLite can hold in one piece.
pub(crate) const LARGEST: u64 = 2_000_000_000;

struct Layer {
    table: String,
    geometry: String,
    system: i64,
}

pub(super) fn read(
    decoder: &mut Decoder,
    file: &File,
    name: Option<&str>,
    mut collector: Collector,
) -> Result<Features> {
    if file.size() > LARGEST {
        return Err(VectorError::LargeGeoPackage { most: LARGEST }.into());
    }
    let budget = decoder.options.budget;
    let mut bytes = file.bytes(budget, 2.0)?;
    let mut log = file.path.clone().into_os_string();
    log.push("-wal");
    decoder.first_of(file, [log.into()], |_, log| {
        wal::apply(&log.bytes(budget, 4.0)?, &mut bytes);
        Ok(())
    })?;
    collector.reserve(bytes.len())?;
    let database = connect(bytes)?;
    let layer = choose(&database, file, name)?;

    let all = database.prepare(&format!("SELECT * FROM {}", quoted(&layer.table)))?;
    let names = all.column_names().filter(|name| !name.eq_ignore_ascii_case(&layer.geometry));
    let used: Vec<(usize, String)> =
        names.filter_map(|name| Some((collector.column(name)?, quoted(name)))).collect();
    let fields: String = used.iter().map(|(_, name)| format!(", {name}")).collect();
    let mut query = database.prepare(&format!(
        "SELECT {}{fields} FROM {}",
        quoted(&layer.geometry),
        quoted(&layer.table)
    ))?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        for (field, &(column, _)) in (1..).zip(&used) {
            match row.get_ref(field)? {
                ValueRef::Integer(number) => collector.set(column, &number.to_string()),
                ValueRef::Real(number) => collector.set(column, &number.to_string()),
                ValueRef::Text(text) => collector.set(column, &String::from_utf8_lossy(text)),
                ValueRef::Null | ValueRef::Blob(_) => {}
            }
        }
        let blob = row.get_ref(0)?.as_blob_or_null().map_err(damaged("GeoPackage"))?;
        collector.push(blob.map(|blob| geometry::read(blob, file)).transpose()?)?;
    }
    let mut features = collector.finish();
    features.crs = system(decoder, &database, file, layer.system)?;
    if features.crs.is_none() && decoder.options.crs.is_none() {
        decoder.notes.push(Note::NoSystem { file: file.name() });
    }
    Ok(features)
}

fn connect(mut bytes: Vec<u8>) -> Result<Connection> {
    // SQLite will not open a database in memory that says it has a write-ahead log.
    bytes.iter_mut().skip(18).take(2).for_each(|version| *version = 1);
    let mut database = Connection::open_in_memory()?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    database.pragma_update(None, "temp_store", "MEMORY")?;
    database.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true)?;
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, bytes.len().try_into().unwrap_or(i32::MAX))?;
    let mut thousands_left = bytes.len() / 1000 * STEPS_A_BYTE;
    let is_spent = move || {
        thousands_left = thousands_left.saturating_sub(1);
        thousands_left == 0
    };
    database.progress_handler(1000, Some(is_spent))?;
    Ok(database)
}

fn choose(database: &Connection, file: &File, name: Option<&str>) -> Result<Layer> {
    let has = |table| database.table_exists(None, table);
    if !has("gpkg_contents")? {
        return Err(advice::unsupported_vector("an SQLite database other than a GeoPackage", file));
    }
    let mut layers = Vec::new();
    if has("gpkg_geometry_columns")? {
        let mut query = database
            .prepare("SELECT table_name, column_name, srs_id FROM gpkg_geometry_columns")?;
        let found = query.query_map([], |row| {
            Ok(Layer { table: row.get(0)?, geometry: row.get(1)?, system: row.get(2)? })
        })?;
        layers = found.collect::<rusqlite::Result<_>>()?;
    }
    let names = listed(layers.iter().map(|layer| &*layer.table));
    match name {
        _ if layers.is_empty()
            && has("gpkg_tile_matrix")?
            && database.prepare("SELECT 1 FROM gpkg_tile_matrix")?.exists([])? =>
        {
            Err(advice::unsupported_raster("a raster in a GeoPackage", file))
        }
        _ if layers.is_empty() => Err(VectorError::NoLayers.into()),
        None if layers.len() > 1 => Err(VectorError::SeveralLayers(names).into()),
        None => Ok(layers.remove(0)),
        Some(name) => {
            let layer = layers.into_iter().find(|layer| layer.table.eq_ignore_ascii_case(name));
            Ok(layer.ok_or_else(|| VectorError::NoSuchLayer { name: excerpt(name), names })?)
        }
    }
}

fn system(
    decoder: &mut Decoder,
    database: &Connection,
    file: &File,
    id: i64,
) -> Result<Option<Crs>> {
    let read = |row: &rusqlite::Row| {
        let text = |column| row.get::<_, String>(column).unwrap_or_default();
        let code = format!(
            "{}:{}",
            text("organization"),
            row.get("organization_coordsys_id").unwrap_or(0i64)
        );
        // The second holds the systems that only the newer kind of text can describe.
        let wkt =
            ["definition", "definition_12_063"].map(text).into_iter().find(|wkt| wkt.contains('['));
        // These stand for no system.
        Ok((id > 0 && !text("srs_name").starts_with("Undefined")).then_some((code, wkt)))
    };
    let found = database
        .query_row("SELECT * FROM gpkg_spatial_ref_sys WHERE srs_id = ?", [id], read)
        .optional()?;
    let Some((code, wkt)) = found.flatten() else { return Ok(None) };
    match code.parse() {
        Ok(crs) => Ok(Some(crs)),
        Err(_) => decoder.system(file, &wkt.unwrap_or_default()),
    }
}

/// A name from the file, which must not be taken for SQL.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(rusqlite::ErrorCode::OperationInterrupted) => VectorError::EndlessView.into(),
            Some(rusqlite::ErrorCode::OutOfMemory) => {
                std::io::Error::from(std::io::ErrorKind::OutOfMemory).into()
            }
            _ => damaged("GeoPackage")(cause),
        }
    }
}
