"""A finished study or travel times, as Python's own kinds of data."""

import html
import importlib
import json
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._typing import plain_signature

if TYPE_CHECKING:
    from pandas import DataFrame
    from xarray import DataArray

_STATUSES = "safe no_hurry gets_out trapped no_route"


class _Results:
    def __init__(self, study: _native.Study, own_columns: Any) -> None:
        self._study, self._own_columns = study, own_columns

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The contents of ``summary.json``."""
        summary: dict[str, Any] = json.loads(self._study.summary())
        return summary

    @cached_property
    def people(self) -> "DataFrame | None":
        """The rows of ``people.csv``, or None if no people were given.

        A GeoDataFrame's rows keep their index. A raster gets a row for each place with people.
        """
        found = self._study.people()
        if found is None:
            return None
        pandas = _optional("pandas", f"{type(self).__name__}.people")
        columns, before, own, features = found
        table = pandas.DataFrame(columns)
        # Whatever the version of pandas, a blank is what it reads from the file.
        table = table.where(table.notna(), np.nan)
        first, last = table.iloc[:, :before], table.iloc[:, before:]
        if self._own_columns is None:
            typed = {name: _typed(pandas, texts) for name, texts in own}
            return pandas.concat([first, pandas.DataFrame(typed), last], axis=1)
        given = self._own_columns.iloc[features].set_axis([name for name, _ in own], axis=1)
        joined = pandas.concat([first, given.reset_index(drop=True), last], axis=1)
        return pandas.DataFrame(joined).set_axis(given.index)

    @plain_signature
    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the command's files into a folder, which is made if need be.

        They appear together. A file that sandtide did not write raises `FileExistsError`.
        """
        self._study.save(folder)

    def __repr__(self) -> str:
        finding = self._study.finding()
        text = finding[0] if finding else "no people were given."
        return f"<sandtide.{type(self).__name__}: {text}>"

    def _repr_html_(self) -> str:
        style = "width:100%;height:50rem;border:0"
        frame = f'title="Report" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {frame} srcdoc="{html.escape(self._study.report())}"></iframe>'

    def _raster(self, name: str, **attributes: Any) -> "DataArray":
        xarray = _optional("xarray", f"{type(self).__name__}.{name}")
        values = self._study.raster(name)
        array = xarray.DataArray(values, dims=("y", "x"), name=name, attrs=attributes)
        placement, system = self._study.location()
        if placement is None:
            return array
        (x, y), (x_across, y_across), (x_down, y_down) = placement
        mapping = {"GeoTransform": f"{x} {x_across} {x_down} {y} {y_across} {y_down}"}
        if system is not None:
            mapping |= {"crs_wkt": system, "spatial_ref": system}
        array.coords["spatial_ref"] = ((), 0, mapping)
        if x_down == y_across == 0:
            rows, cols = (np.arange(count) + 0.5 for count in values.shape)
            array = array.assign_coords(y=y + rows * y_down, x=x + cols * x_across)
        array.encoding |= {"grid_mapping": "spatial_ref"}
        array.attrs["_FillValue"] = 0 if name == "status" else np.nan
        return array


class Study(_Results):
    """The results of `evacuate`. In a notebook, it shows its report.

    The rasters need xarray, and `people` needs pandas. Ground that is not walkable is NaN.
    """

    @cached_property
    def deadline(self) -> "DataArray":
        """Leave before this minute. ``inf`` is no hurry, and ``-inf`` no route."""
        return self._raster("deadline", units="min")

    @cached_property
    def walk(self) -> "DataArray":
        """Minutes to safety, ignoring the hazard."""
        return self._raster("walk", units="min")

    @cached_property
    def status(self) -> "DataArray":
        """At the delay: 1 safe, 2 no hurry, 3 gets out, 4 trapped, 5 no route, 0 not walkable."""
        return self._raster("status", flag_values=[1, 2, 3, 4, 5], flag_meanings=_STATUSES)

    @cached_property
    def needed_speed(self) -> "DataArray":
        """The slowest of six usual speeds that gets out, or ``inf`` if none does."""
        return self._raster("needed_speed", units="m/s")

    @cached_property
    def saves(self) -> "DataArray | None":
        """How many of the trapped a new refuge here would save, or None without `add_refuges`."""
        return None if self.summary["sites"] is None else self._raster("saves")

    @cached_property
    def chance(self) -> "DataArray | None":
        """The chance that someone alone here is trapped, or None without scenarios."""
        return None if self.summary["scenarios"] is None else self._raster("chance")

    @cached_property
    def orders(self) -> "DataFrame | None":
        """The rows of ``orders.csv``, or None without `orders`."""
        found = self._study.orders()
        if found is None:
            return None
        header, rows = json.loads(found)
        table: DataFrame = _optional("pandas", "Study.orders").DataFrame(rows, columns=header)
        return table


class Travel(_Results):
    """The results of `travel`. In a notebook, it shows its report.

    The rasters need xarray, and `people` needs pandas. Ground that is not walkable is NaN.
    """

    @cached_property
    def time(self) -> "DataArray":
        """Minutes to the nearest place. ``inf`` is no route."""
        return self._raster("time", units="min")

    @cached_property
    def nearest(self) -> "DataArray":
        """That place, by its number from 1 in the summary's ``people_by_place``."""
        return self._raster("nearest")


def _optional(package: str, attribute: str) -> Any:
    try:
        return importlib.import_module(package)
    except ImportError as error:
        raise ImportError(f"{attribute} needs {package}; `save` writes it as a file") from error


def _typed(pandas: Any, texts: list[str]) -> Any:
    """Numbers, unless that would lose something, such as the leading 0 of a census block."""
    column = pandas.Series([text or None for text in texts], dtype=object)
    try:
        numbers = pandas.to_numeric(column)
    except ValueError:
        return column
    is_code = column.str.match(r"\s*(0\d|\+|\d{16})", na=False).any()
    return column if is_code else numbers
