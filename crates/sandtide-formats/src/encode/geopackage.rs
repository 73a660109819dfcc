//! Layers of shapes as a GeoPackage 1.3, made by SQLite in memory.

use std::collections::HashSet;
use std::io::Write;

use geo::{BoundingRect, Geometry, Rect};
use geozero::{CoordDimensions, ToWkb};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB, Statement, params};
use sandtide_geo::{Crs, bounds};

use crate::vector::{LARGEST, quoted};
use crate::{Error, Result};

/// The first number that the standard leaves to systems without a code.
const OWN_SYSTEM: i32 = 100_000;
const UNDEFINED_SYSTEM: i32 = -1;
/// One statement inserts about this many, since starting one takes as long as a row does.
const MOST_VALUES: usize = 1000;
/// The time is fixed, so that the same study gives the same bytes.
const SCHEMA: &str = "
PRAGMA application_id = 0x47504B47; PRAGMA user_version = 10300; PRAGMA journal_mode = OFF; BEGIN;
CREATE TABLE gpkg_spatial_ref_sys (
  srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
  organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
CREATE TABLE gpkg_contents (
  table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE, description TEXT DEFAULT '',
  last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
  min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER,
  CONSTRAINT fk_gc_r_srs_id FOREIGN KEY (srs_id) REFERENCES gpkg_spatial_ref_sys(srs_id));
CREATE TABLE gpkg_geometry_columns (
  table_name TEXT NOT NULL, column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
  srs_id INTEGER NOT NULL, z TINYINT NOT NULL, m TINYINT NOT NULL,
  CONSTRAINT pk_geom_cols PRIMARY KEY (table_name, column_name), CONSTRAINT uk_gc_table_name UNIQUE (table_name),
  CONSTRAINT fk_gc_tn FOREIGN KEY (table_name) REFERENCES gpkg_contents(table_name),
  CONSTRAINT fk_gc_srs FOREIGN KEY (srs_id) REFERENCES gpkg_spatial_ref_sys(srs_id));
INSERT INTO gpkg_spatial_ref_sys VALUES
  ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL), ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL);";

/// A GeoPackage whose layers all have one system.
pub struct GeoPackage {
    database: Connection,
    system: i32,
}

/// What a layer is called, and what it holds.
pub struct Table<'a> {
    /// The layer's name.
    pub name: &'a str,
    /// The standard's name for its type of shape, such as `POINT`, or `GEOMETRY` for any.
    pub shapes: &'a str,
    /// Any text will do for a name.
    pub columns: &'a [(&'a str, Kind)],
}

/// What a column holds.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    Number,
    Text,
}

/// A shape, or none, and a field for each column.
type Row<'a> = (Option<Geometry>, Vec<Field<'a>>);

/// A column's value in one row.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Field<'a> {
    Number(f64),
    Text(&'a str),
    Blank,
}

impl<'a> From<Field<'a>> for ValueRef<'a> {
    fn from(field: Field<'a>) -> Self {
        match field {
            Field::Number(number) => Self::Real(number),
            Field::Text(text) => text.into(),
            Field::Blank => Self::Null,
        }
    }
}

impl GeoPackage {
    /// With no layers yet.
    pub fn new(crs: Option<&Crs>) -> Result<Self> {
        let database = Connection::open_in_memory()?;
        database.execute_batch(SCHEMA)?;
        let mut system = UNDEFINED_SYSTEM;
        for (crs, is_own) in [(&Crs::wgs84(), false)].into_iter().chain(crs.map(|crs| (crs, true)))
        {
            let code = crs.epsg().map(u32::cast_signed);
            let wkt = crs.wkt();
            if code.is_some() || wkt.is_some() {
                let (number, organization) =
                    code.map_or((OWN_SYSTEM, "NONE"), |code| (code, "EPSG"));
                let row = params![
                    crs.name(),
                    number,
                    organization,
                    wkt.as_deref().unwrap_or("undefined")
                ];
                database.execute(
                    "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?1, ?2, ?3, ?2, ?4, NULL)",
                    row,
                )?;
                system = if is_own { number } else { system };
            }
        }
        Ok(Self { database, system })
    }

    /// Adds a layer.
    pub fn add<'a>(&mut self, table: &Table, rows: impl Iterator<Item = Row<'a>>) -> Result<()> {
        let name = quoted(table.name);
        let mut extent = None::<Rect>;
        self.database.execute_batch(&format!(
            "CREATE TABLE {name} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom {}{})",
            table.shapes,
            declared(table.columns)
        ))?;
        let width = 1 + table.columns.len();
        let at_once = (MOST_VALUES / width).max(1);
        let prepare = |rows: usize| {
            let values = vec![format!("(NULL{})", ", ?".repeat(width)); rows].join(", ");
            self.database.prepare(&format!("INSERT INTO {name} VALUES {values}"))
        };
        let mut statement = prepare(at_once)?;
        let mut rows = rows.peekable();
        let mut batch = Vec::new();
        while rows.peek().is_some() {
            batch.clear();
            batch.extend(rows.by_ref().take(at_once));
            let shapes = batch.iter().filter_map(|(shape, _)| shape.as_ref()?.bounding_rect());
            extent = bounds(shapes.chain(extent).flat_map(|rect| [rect.min(), rect.max()]));
            if batch.len() < at_once {
                statement = prepare(batch.len())?;
            }
            self.insert(&mut statement, width, &batch)?;
        }
        let [west, south, east, north] = extent.map_or([None; 4], |rect| {
            [rect.min().x, rect.min().y, rect.max().x, rect.max().y].map(Some)
        });
        let contents = "INSERT INTO gpkg_contents VALUES (?1, 'features', ?1, '', '2000-01-01T00:00:00.000Z', ?2, ?3, ?4, ?5, ?6)";
        self.database
            .execute(contents, params![table.name, west, south, east, north, self.system])?;
        self.database.execute(
            "INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, 0, 0)",
            params![table.name, table.shapes, self.system],
        )?;
        Ok(())
    }

    /// Each row has `width` values, with its shape.
    fn insert(&self, insert: &mut Statement, width: usize, rows: &[Row]) -> Result<()> {
        for ((shape, fields), first) in rows.iter().zip((1..).step_by(width)) {
            let blob = shape.as_ref().map(|shape| {
                shape.to_gpkg_wkb(CoordDimensions::xy(), Some(self.system), Vec::new())
            });
            let blob = blob.transpose().map_err(|cause| Error::Unwritable(cause.to_string()))?;
            insert.raw_bind_parameter(first, blob)?;
            for (number, &field) in (first + 1..).zip(fields) {
                insert.raw_bind_parameter(number, ValueRef::from(field))?;
            }
        }
        insert.raw_execute()?;
        Ok(())
    }

    /// Writes the file.
    pub fn finish(mut self, out: &mut impl Write) -> Result<()> {
        self.database.execute_batch("COMMIT")?;
        let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        let bytes = self.database.query_row(size, [], |row| row.get::<_, i64>(0))?.cast_unsigned();
        if bytes > LARGEST {
            return Err(Error::Unwritable(format!("it would be over {LARGEST} bytes")));
        }
        // The library panics if SQLite cannot allocate its copy, so the room is tried first.
        let mut room = Vec::<u8>::new();
        room.try_reserve_exact(bytes as usize + (1 << 20)).map_err(std::io::Error::from)?;
        drop(std::hint::black_box(room));
        Ok(out.write_all(&self.database.serialize(MAIN_DB)?)?)
    }
}

/// `input_` goes before a name that is taken.
fn declared(columns: &[(&str, Kind)]) -> String {
    let mut taken: HashSet<String> = ["", "fid", "geom"].map(String::from).into();
    let declare = |&(name, kind): &(&str, Kind)| {
        let mut name = name.replace(char::is_control, " ");
        while !taken.insert(name.to_lowercase()) {
            name.insert_str(0, "input_");
        }
        format!(", {} {}", quoted(&name), ["REAL", "TEXT"][kind as usize])
    };
    columns.iter().map(declare).collect()
}
