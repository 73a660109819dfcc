//! Telling a model's mesh from a grid. Its tables of times by nodes would pass for rasters.

use netcdf_reader::NcVariable;

use super::axes::Layout;
use super::{Scope, short_name, text};
use crate::{RasterError, Result};

/// Each kind of mesh with variables that only it has.
const SIGNS: [(&str, &[&str]); 6] = [
    ("TUFLOW or SMS", &["File Type"]),
    ("ANUGA", &["volumes", "x", "y"]),
    ("3Di", &["Mesh2DFace_xcc"]),
    ("TUFLOW FV", &["cell_node", "node_X"]),
    ("FVCOM", &["nv", "lon", "lat"]),
    ("ADCIRC", &["element", "x", "y"]),
];

/// Fails if the file holds a mesh, and no grid beside it.
pub(super) fn refuse(scope: &Scope) -> Result<()> {
    let has_axes = |variable: &NcVariable| {
        variable.ndim() >= 2 && Layout::of(scope, variable).is_ok_and(|layout| layout.has_axes())
    };
    match model(scope) {
        Some(model) if !scope.variables.iter().take(1000).any(has_axes) => {
            Err(RasterError::Mesh(model).into())
        }
        _ => Ok(()),
    }
}

fn model(scope: &Scope) -> Option<&'static str> {
    let kind = scope.reader.global_attribute("File Type").ok().and_then(|it| it.value.as_string());
    if kind.is_some_and(|kind| kind.starts_with("HEC-RAS")) {
        return Some("HEC-RAS");
    }
    let has = |name: &&str| scope.variables.iter().any(|variable| short_name(variable) == *name);
    if let Some((model, _)) = SIGNS.iter().find(|(_, names)| names.iter().all(has)) {
        return Some(model);
    }
    let is_topology = |variable| text(variable, "cf_role").as_deref() == Some("mesh_topology");
    scope.variables.iter().any(is_topology).then_some("a model that writes UGRID")
}
