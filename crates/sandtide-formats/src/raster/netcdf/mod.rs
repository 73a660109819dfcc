//! NetCDF, classic and 4, on regular grids that follow the CF conventions.

mod axes;
mod mapping;
mod mesh;
mod packing;

use std::collections::HashSet;
use std::sync::Arc;

use netcdf_reader::{
    NcAttrValue, NcFile, NcGroup, NcOpenOptions, NcSliceInfo, NcSliceInfoElem, NcType, NcVariable,
    Storage, StorageBuffer,
};
use sandtide::Shape;
use sandtide_geo::{AxisRole, Budget, Frame, Metadata, Raster, Sample, Vertical, excerpt};

use self::axes::{Layout, role_of};
use self::packing::Packing;
use super::{blank, narrow};
use crate::error::{damaged, listed};
use crate::store::File;
use crate::time::{Moment, TimeAxis};
use crate::{Decoder, NetCdfError, Result};

/// The library holds a value as it is stored, as a copy of that, and as a double.
const BYTES_A_VALUE: usize = 24;
/// The most bands that a variable may have.
const MOST_BANDS: u64 = 10_000_000;

/// A variable on a grid. Its bands run through its other dimensions, the last fastest.
pub(super) struct Variable {
    scope: Scope,
    variable: NcVariable,
    layout: Layout,
    frame: Frame,
    /// Its dimensions that are not the grid's.
    others: Vec<usize>,
}

/// A file, with all its variables named by their paths.
struct Scope {
    file: File,
    reader: NcFile,
    variables: Vec<NcVariable>,
    budget: Budget,
}

impl Variable {
    /// `name` is the one after the file's name. The user's option is for files that have a choice.
    pub fn open(decoder: &mut Decoder, file: &File, name: Option<&str>) -> Result<Self> {
        let scope = Scope::open(file, decoder.options.budget)?;
        mesh::refuse(&scope)?;
        let variable = scope.choose(name, decoder)?.clone();
        let mut layout = Layout::of(&scope, &variable)?;
        let size = |dimension: usize| {
            usize::try_from(variable.dimensions[dimension].size).unwrap_or(usize::MAX)
        };
        let shape = Shape::new(size(layout.rows.dimension), size(layout.cols.dimension))?;
        scope.budget.require_cells(shape, BYTES_A_VALUE)?;

        let is_other =
            |dimension: &usize| ![layout.rows.dimension, layout.cols.dimension].contains(dimension);
        let others: Vec<usize> = (0..variable.ndim()).filter(is_other).collect();
        let count =
            others.iter().fold(1u64, |count, &other| count.saturating_mul(size(other) as u64));
        if !(1..=MOST_BANDS).contains(&count) {
            return Err(NetCdfError::BandCount { count, most: MOST_BANDS }.into());
        }
        let frame = layout.place(decoder, &scope, &variable, shape)?;
        Ok(Self { scope, variable, layout, frame, others })
    }

    fn size(&self, dimension: usize) -> usize {
        self.variable.dimensions[dimension].size as usize
    }

    pub fn band_count(&self) -> usize {
        self.others.iter().map(|&other| self.size(other)).product()
    }

    /// The time of every band, if it has times. It is an error if the bands differ in anything else.
    pub fn times(&self) -> Result<Option<Vec<Moment>>> {
        let is_time = |variable: &&NcVariable| role_of(variable) == Some(AxisRole::Time);
        let along = |&other: &usize| {
            self.scope.coordinates(&self.variable, other).find(is_time).map(|time| (other, time))
        };
        let found = self.others.iter().find_map(along);
        let mut long = self.others.iter().filter(|&&other| self.size(other) > 1);
        let surplus = match found {
            Some((time, _)) => long.find(|&&other| other != time),
            None => long.nth(1),
        };
        if let Some(&other) = surplus {
            return Err(NetCdfError::ExtraDimension(excerpt(
                &self.variable.dimensions[other].name,
            ))
            .into());
        }
        let scalar = || {
            self.scope
                .named_by(&self.variable, "coordinates")
                .filter(is_time)
                .find(|time| time.ndim() == 0 && self.band_count() == 1)
        };
        let Some(time) = found.map(|(_, time)| time).or_else(scalar) else { return Ok(None) };
        let axis = TimeAxis::new(
            &text(time, "units").unwrap_or_default(),
            text(time, "calendar").as_deref(),
        )?;
        Ok(Some(axis.moments(&self.scope.values(time)?)?))
    }

    pub fn read<F: Sample>(&self, band: usize, budget: Budget) -> Result<Raster<F>> {
        let shape = self.frame.shape;
        let variable = &self.variable;
        budget.require_cells(shape, size_of::<F>() + BYTES_A_VALUE)?;
        let mut slice = NcSliceInfo::all(variable.ndim());
        let mut rest = band;
        for &other in self.others.iter().rev() {
            slice.selections[other] = NcSliceInfoElem::Index((rest % self.size(other)) as u64);
            rest /= self.size(other);
        }
        let mut stored = self
            .scope
            .reader
            .read_variable_slice_as_f64(&variable.name, &slice)
            .map_err(damaged("NetCDF file"))?;
        let packing = Packing::of(variable);
        stored.mapv_inplace(|value| packing.unpack(value));
        if stored.len() != shape.cell_count() {
            return Err(damaged("NetCDF file")("a variable is shorter than its dimensions"));
        }
        if self.layout.rows.dimension > self.layout.cols.dimension {
            stored = stored.reversed_axes();
        }

        // Packed values have the type of their scale.
        let scale = variable.attribute("scale_factor").map(|scale| &scale.value);
        let is_single = scale.map_or(variable.dtype == NcType::Float, |scale| {
            matches!(scale, NcAttrValue::Floats(_))
        });
        let mut values = blank(shape, budget)?;
        for (cell, &value) in shape.cells().zip(&stored) {
            let at = (
                self.layout.rows.index(cell.row, shape.rows()),
                self.layout.cols.index(cell.col, shape.cols()),
            );
            values[at] = narrow(if is_single { f64::from(value as f32) } else { value })?;
        }
        let [positive, name, long_name] = ["positive", "standard_name", "long_name"]
            .map(|key| text(variable, key).unwrap_or_default());
        let metadata = Metadata {
            is_single,
            unit: text(variable, "units"),
            title: format!("{name} {long_name}"),
            vertical: Vertical::of(&positive, &name),
            ..Metadata::default()
        };
        Ok(Raster { frame: self.frame.clone(), values, metadata })
    }
}

impl Scope {
    fn open(file: &File, budget: Budget) -> Result<Self> {
        let mut options = NcOpenOptions::default();
        options.max_chunk_bytes = options.max_chunk_bytes.min((budget.bytes / 4.0) as usize);
        options.chunk_cache_bytes = options.chunk_cache_bytes.min((budget.bytes / 16.0) as usize);
        let reader = NcFile::from_storage_with_options(Arc::new(file.clone()), options)
            .map_err(damaged("NetCDF file"))?;
        let mut variables = Vec::new();
        let mut groups: Vec<(String, &NcGroup)> =
            vec![(String::new(), reader.root_group().map_err(damaged("NetCDF file"))?)];
        while let Some((path, group)) = groups.pop() {
            let with_path = |variable: &NcVariable| NcVariable {
                name: format!("{path}{}", variable.name),
                ..variable.clone()
            };
            variables.extend(group.variables.iter().map(with_path));
            groups
                .extend(group.groups.iter().map(|inner| (format!("{path}{}/", inner.name), inner)));
        }
        Ok(Self { file: file.clone(), reader, variables, budget })
    }

    fn choose(&self, name: Option<&str>, decoder: &mut Decoder) -> Result<&NcVariable> {
        let mentions = self.variables.iter().flat_map(|variable| {
            ["bounds", "coordinates", "climatology"].map(|key| text(variable, key))
        });
        let mentions: Vec<String> = mentions.flatten().collect();
        let helpers: HashSet<&str> =
            mentions.iter().flat_map(|names| names.split_whitespace()).collect();
        let is_grid = |variable: &&NcVariable| {
            variable.ndim() >= 2
                && variable.dtype.is_primitive()
                && !matches!(variable.dtype, NcType::Char | NcType::String)
        };
        let grids = || self.variables.iter().filter(is_grid);
        let is_data = |variable: &&NcVariable| {
            !helpers.contains(short_name(variable)) && !axes::is_position(variable)
        };
        let data: Vec<&NcVariable> = grids().filter(is_data).collect();
        let names = listed(data.iter().map(|variable| &*variable.name));
        let asked = name.or(decoder.options.variable.as_deref());
        let found = asked.and_then(|asked| {
            grids().find(|variable| variable.name == asked.trim_start_matches('/'))
        });
        match (found, asked, &data[..]) {
            (Some(variable), ..) | (None, None, &[variable]) => Ok(variable),
            (None, _, []) => Err(NetCdfError::NoGrid.into()),
            (None, Some(_), &[only]) if name.is_none() => {
                decoder
                    .notes
                    .push(crate::Note::OnlyVariable { file: self.file.name(), name: names });
                Ok(only)
            }
            (None, Some(asked), _) => {
                Err(NetCdfError::NoSuchVariable { name: excerpt(asked), names }.into())
            }
            (None, None, _) => Err(NetCdfError::SeveralVariables(names).into()),
        }
    }

    /// The variable that has this name in the group of `user`, or else in the nearest group around it.
    fn find(&self, user: &NcVariable, name: &str) -> Option<&NcVariable> {
        let is_visible = |other: &&NcVariable| {
            other.name.strip_suffix(name.trim_start_matches('/')).is_some_and(|group| {
                (group.is_empty() || group.ends_with('/')) && user.name.starts_with(group)
            })
        };
        self.variables.iter().filter(is_visible).max_by_key(|other| other.name.len())
    }

    /// The variables that an attribute lists.
    fn named_by(&self, user: &NcVariable, key: &str) -> impl Iterator<Item = &NcVariable> {
        let names = text(user, key).unwrap_or_default();
        let found = names
            .split_whitespace()
            .take(100)
            .filter_map(|name| self.find(user, name.trim_end_matches(':')));
        found.collect::<Vec<_>>().into_iter()
    }

    /// The variables that may give positions along one dimension, the likeliest first.
    fn coordinates<'a>(
        &'a self,
        user: &'a NcVariable,
        dimension: usize,
    ) -> impl Iterator<Item = &'a NcVariable> {
        let dimension = &user.dimensions[dimension];
        let rest = self.variables.iter().filter(|other| role_of(other).is_some());
        let all = self
            .find(user, &dimension.name)
            .into_iter()
            .chain(self.named_by(user, "coordinates"))
            .chain(rest);
        all.filter(move |other| matches!(&other.dimensions[..], [only] if only.name == dimension.name && only.size == dimension.size))
    }

    /// All of a coordinate variable.
    fn values(&self, variable: &NcVariable) -> Result<Vec<f64>> {
        let count = variable.num_elements().map_err(damaged("NetCDF file"))?;
        self.budget
            .require(count as f64 * BYTES_A_VALUE as f64, || format!("{count} coordinates"))?;
        let values =
            self.reader.read_variable_as_f64(&variable.name).map_err(damaged("NetCDF file"))?;
        if values.len() as u64 != count {
            return Err(damaged("NetCDF file")("a variable is shorter than its dimensions"));
        }
        // Longitudes often state a range that they do not keep to.
        let packing = Packing::of(variable).without_range();
        Ok(values.iter().map(|&value| packing.unpack(value)).collect())
    }
}

/// Without its groups.
fn short_name(variable: &NcVariable) -> &str {
    variable.name.rsplit('/').next().unwrap_or_default()
}

fn text(variable: &NcVariable, key: &str) -> Option<String> {
    let text = variable.attribute(key)?.value.as_string()?;
    Some(text.trim_matches(['\0', ' ']).to_string()).filter(|text| !text.is_empty())
}

fn number(variable: &NcVariable, key: &str) -> Option<f64> {
    variable.attribute(key)?.value.as_f64().or_else(|| text(variable, key)?.parse().ok())
}

impl Storage for File {
    fn len(&self) -> u64 {
        self.size()
    }

    fn read_range(&self, offset: u64, length: usize) -> hdf5_reader::error::Result<StorageBuffer> {
        Ok(StorageBuffer::from_vec(self.range(offset, length)?))
    }
}
