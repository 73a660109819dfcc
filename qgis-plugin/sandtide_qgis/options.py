"""The fields of a dialog, and the words that each adds to the command.

A field that is left empty adds none, so the defaults are the command's own.
"""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from qgis import core
from qgis.core import QgsProcessing
from qgis.core import QgsProcessingParameterDefinition as Definition

from . import convert


class Given(NamedTuple):
    """What the user has filled in."""

    algorithm: core.QgsProcessingAlgorithm
    values: dict[str, Any]
    context: core.QgsProcessingContext
    feedback: core.QgsProcessingFeedback

    def read(self, kind: str, name: str) -> Any:
        """`None` for an empty field."""
        value = self.values.get(name)
        if value is None or value == core.NULL or value == "":
            return None
        found = getattr(self.algorithm, f"parameterAs{kind}")(self.values, name, self.context)
        if found is None:
            raise core.QgsProcessingException(f"QGIS cannot open the layer for {name}")
        return found


@dataclass
class Option:
    """Text, and the base of the others."""

    flag: str
    title: str
    is_required: bool = False
    is_advanced: bool = False
    is_positional: bool = False

    @property
    def name(self) -> str:
        return self.flag.upper().replace("-", "_")

    def field(self) -> Definition:
        return core.QgsProcessingParameterString(self.name, self.title)

    def values(self, given: Given) -> list[str]:
        text = (given.read("String", self.name) or "").strip()
        return [text] if text else []

    def definition(self) -> Definition:
        field = self.field()
        if not self.is_required:
            field.setFlags(field.flags() | Definition.Flag.FlagOptional)
        if self.is_advanced:
            field.setFlags(field.flags() | Definition.Flag.FlagAdvanced)
        return field

    def words(self, given: Given) -> list[str]:
        values = self.values(given)
        return values if self.is_positional else [f"--{self.flag}={value}" for value in values]


@dataclass
class Twin(Option):
    """One of several fields for one flag."""

    suffix: str = ""

    @property
    def name(self) -> str:
        return super().name + self.suffix


class Raster(Twin):
    def field(self) -> Definition:
        return core.QgsProcessingParameterRasterLayer(self.name, self.title)

    def values(self, given: Given) -> list[str]:
        layer = given.read("RasterLayer", self.name)
        return [] if layer is None else [convert.raster(layer)]


class Rasters(Option):
    def field(self) -> Definition:
        kind = QgsProcessing.SourceType.TypeRaster
        return core.QgsProcessingParameterMultipleLayers(self.name, self.title, kind)

    def values(self, given: Given) -> list[str]:
        return [convert.raster(layer) for layer in given.read("LayerList", self.name) or []]


class Shapes(Twin):
    def field(self) -> Definition:
        kinds = [QgsProcessing.SourceType.TypeVectorAnyGeometry]
        return core.QgsProcessingParameterFeatureSource(self.name, self.title, kinds)

    def values(self, given: Given) -> list[str]:
        source = given.read("Source", self.name)
        return [] if source is None else [convert.shapes(source, given.context, given.feedback)]


class Table(Option):
    def field(self) -> Definition:
        return core.QgsProcessingParameterFile(self.name, self.title, fileFilter="CSV (*.csv)")


class Number(Option):
    def field(self) -> Definition:
        kind = core.QgsProcessingParameterNumber.Type.Double
        return core.QgsProcessingParameterNumber(self.name, self.title, kind)

    def values(self, given: Given) -> list[str]:
        number = given.read("Double", self.name)
        return [] if number is None else [repr(number).removesuffix(".0")]


@dataclass
class Column(Option):
    layer: str = ""

    def field(self) -> Definition:
        return core.QgsProcessingParameterField(self.name, self.title, None, self.layer)


@dataclass
class Choice(Option):
    choices: Sequence[str] = ()

    def field(self) -> Definition:
        return core.QgsProcessingParameterEnum(self.name, self.title, list(self.choices))

    def values(self, given: Given) -> list[str]:
        number = given.read("Enum", self.name)
        return [] if number is None else [self.choices[number]]


class Switch(Option):
    def field(self) -> Definition:
        return core.QgsProcessingParameterBoolean(self.name, self.title, False)

    def definition(self) -> Definition:
        return self.field()

    def words(self, given: Given) -> list[str]:
        return [f"--{self.flag}"] if given.read("Boolean", self.name) else []


class MoreFlags(Option):
    def words(self, given: Given) -> list[str]:
        # A backslash is part of a path on Windows.
        words = shlex.shlex(" ".join(self.values(given)), posix=True)
        words.whitespace_split, words.escape, words.commenters = True, "", ""
        try:
            return list(words)
        except ValueError as error:
            raise core.QgsProcessingException(f"{self.title}: {error}") from None


def layer(flag: str, title: str) -> list[Option]:
    """Shapes, or among the advanced fields a raster."""
    raster = Raster(flag, f"{title}, as a raster", is_advanced=True, suffix="_RASTER")
    return [Shapes(flag, title), raster]


def places(flag: str, title: str, is_often_typed: bool = False) -> list[Option]:
    words = f"{title}, typed: X,Y, edge, nodata or below:HEIGHT"
    return [*layer(flag, title), Twin(flag, words, is_advanced=not is_often_typed, suffix="_TEXT")]
