"""One algorithm for each command: its fields, and what it loads."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qgis import core

from . import command, styles
from .options import (
    Choice,
    Column,
    Given,
    MoreFlags,
    Number,
    Option,
    Raster,
    Rasters,
    Shapes,
    Switch,
    Table,
    layer,
    places,
)

_TIME_UNITS = ["min", "s", "h"]
_MORE = MoreFlags("more", "Any other flags of the command", is_advanced=True)
_GROUND = [
    *layer("people", "People"),
    Column("people-column", "Column that counts them", layer="PEOPLE"),
    *layer("roads", "Roads"),
    Number("speed", "Walking speed, in m/s"),
    Number("drive", "Share who go by car, from 0 to 1"),
    Number("per-car", "People in each car", is_advanced=True),
    Number("off-road", "Share of that speed off the roads"),
    *places("barriers", "Barriers"),
    Raster("elevation", "Elevation", is_advanced=True),
    Raster("land-cover", "Land cover", is_advanced=True),
    Table("classes", "Land cover's classes", is_advanced=True),
    Table("road-speeds", "Speeds and capacities by class of road", is_advanced=True),
    Column("road-column", "Column with those classes", is_advanced=True, layer="ROADS"),
]


class Algorithm(core.QgsProcessingAlgorithm):
    title: str
    summary: str
    options: Sequence[Option]

    def name(self) -> str:
        return type(self).__name__.lower()

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        more = f"This runs <code>sandtide {self.name()}</code>. An empty field takes its default."
        return f"{self.summary}\n{more}"

    def createInstance(self) -> Algorithm:
        return type(self)()

    def initAlgorithm(self, _config: object = None) -> None:
        for option in [*self.options, _MORE]:
            self.addParameter(option.definition())
        self.add_outputs()

    def add_outputs(self) -> None:
        raise NotImplementedError

    def run_command(self, given: Given, output: str) -> dict[str, Any]:
        # Before any layer is converted in vain.
        command.find()
        words = [word for option in [*self.options, _MORE] for word in option.words(given)]
        return command.run([self.name(), *words, f"--output={output}"], given.feedback)


class RasterAlgorithm(Algorithm):
    def add_outputs(self) -> None:
        self.addParameter(core.QgsProcessingParameterRasterDestination("OUTPUT", self.title))

    def processAlgorithm(
        self,
        values: dict[str, Any],
        context: core.QgsProcessingContext,
        feedback: core.QgsProcessingFeedback,
    ) -> dict[str, Any]:
        output = self.parameterAsOutputLayer(values, "OUTPUT", context)
        found = self.run_command(Given(self, values, context, feedback), output)
        feedback.pushInfo(f"{found['reached']:,} cells are reached, and {found['never']:,} never.")
        if context.willLoadLayerOnCompletion(output):
            styles.apply(context.layerToLoadOnCompletionDetails(output), styles.ramp(found))
        return {"OUTPUT": output}


class FolderAlgorithm(Algorithm):
    rasters: Sequence[str]
    """The first is a time."""

    def add_outputs(self) -> None:
        self.addParameter(core.QgsProcessingParameterFolderDestination("OUTPUT", "Results"))
        self.addOutput(core.QgsProcessingOutputHtml("REPORT", "Report"))
        for name in self.rasters:
            self.addOutput(core.QgsProcessingOutputRasterLayer(name.upper(), name.capitalize()))

    def processAlgorithm(
        self,
        values: dict[str, Any],
        context: core.QgsProcessingContext,
        feedback: core.QgsProcessingFeedback,
    ) -> dict[str, Any]:
        folder = Path(self.parameterAsFileOutput(values, "OUTPUT", context))
        given = Given(self, values, context, feedback)
        summary = self.run_command(given, str(folder))
        rasters = {name.upper(): str(folder / f"{name}.tif") for name in self.rasters}
        time = rasters[self.rasters[0].upper()]
        times = command.run(["info", time], core.QgsProcessingFeedback())
        styles.load(
            context, time, f"{self.rasters[0].capitalize()}, in minutes", styles.ramp(times)
        )
        report = folder / "report.html"
        feedback.pushInfo(f"The report is {report}, and is linked in the Results Viewer.")
        own = self.finish(given, folder, summary)
        return {"OUTPUT": str(folder), "REPORT": str(report), **rasters, **own}

    def finish(self, given: Given, folder: Path, summary: dict[str, Any]) -> dict[str, Any]:
        """Loads any more layers, and gives any more results."""
        return {}


class Spread(RasterAlgorithm):
    title = "Spread from sources"
    summary = "The least cost or time from some sources to each cell. Nodata is a wall."
    options = (
        Raster("cost", "Cost of each meter, or a rate", is_required=True, is_positional=True),
        *places("from", "Sources", is_often_typed=True),
        Choice("rate", "Unit, if it is a rate", choices=["m/s", "m/min", "km/h", "ft/min", "ch/h"]),
        Switch("any-angle", "Cross cells in any direction"),
        Raster("elevation", "Elevation, for a walker's slopes"),
        Raster("heading", "Wind's heading, in degrees", is_advanced=True),
        Raster("elongation", "Wind's elongation", is_advanced=True),
        Option("limit", "Stop at this time", is_advanced=True),
    )


class Flood(RasterAlgorithm):
    title = "Flood from elevation"
    summary = "The water level, or with a level over time the minute, at which each cell floods."
    options = (
        Raster("elevation", "Elevation", is_required=True, is_positional=True),
        *places("from", "Water", is_often_typed=True),
        Option("level", "Level in meters over time, such as 0:0,30min:6"),
        Number("speed", "Speed of the water's front, in m/s"),
    )


class Arrival(RasterAlgorithm):
    title = "Arrival from depths"
    summary = (
        "The minute at which water first arrives, from depths with times in their files' names."
    )
    options = (
        Rasters("depth", "Depths", is_required=True, is_positional=True),
        Number("threshold", "Depth that counts as reached, in meters", is_required=True),
        Choice("time-unit", "Unit of the times", choices=_TIME_UNITS),
        Option("time-zero", "When the event begins, if the series begins late", is_advanced=True),
    )


class Travel(FolderAlgorithm):
    title = "Travel time"
    summary = "The time from everywhere to the nearest of some places, and who is within reach."
    rasters = ("time", "nearest")
    options = (
        *places("to", "Places to reach"),
        *_GROUND,
        Option("bands", "Times to count within, such as 5,10,15"),
    )


class Evacuate(FolderAlgorithm):
    title = "Evacuation study"
    summary = "Who gets out ahead of a hazard, where they go, and how late they can leave."
    rasters = ("deadline", "status", "walk")
    options = (
        Raster("hazard", "Hazard: when it takes each cell"),
        Choice("hazard-unit", "Unit of its times", is_advanced=True, choices=_TIME_UNITS),
        Choice("hazard-zero", "A time of 0 means", is_advanced=True, choices=["never", "start"]),
        Shapes("hazard", "Or a hazard zone", is_advanced=True, suffix="_ZONE"),
        Option("hazard-time", "When it is taken: a time or a column", is_advanced=True),
        Option("delay", "Delay before leaving, such as 8min or rayleigh:10min,8min"),
        *places("safe", "Refuges"),
        *_GROUND,
        Number("speed-sd", "Deviation of walking speeds, in m/s", is_advanced=True),
        Number("add-refuges", "Find the best sites for this many new refuges", is_advanced=True),
        Column("capacity-column", "Refuges' capacity", is_advanced=True, layer="SAFE"),
        Shapes("zones", "Zones to count by", is_advanced=True),
        Switch("orders", "Find who should leave when, and by which way"),
        Table("scenarios", "Scenarios, in place of one hazard", is_advanced=True),
        Switch("show-homes", "Show single homes in the report"),
    )

    def add_outputs(self) -> None:
        super().add_outputs()
        self.addOutput(core.QgsProcessingOutputNumber("TRAPPED", "People trapped"))

    def finish(self, given: Given, folder: Path, summary: dict[str, Any]) -> dict[str, Any]:
        status, package = str(folder / "status.tif"), f"{folder / 'study.gpkg'}|layername="
        colors = styles.status_colors(status)
        styles.load(given.context, status, "Who gets out", styles.statuses(colors))
        if summary["people"] is not None:
            trapped = summary["trapped_on_one_plan" if summary["scenarios"] else "trapped"]
            count = f"{trapped:,.0f} of {summary['people']:,.0f}"
            given.feedback.pushInfo(f"{count} people are trapped.")
            if no_place := summary["without_place"]:
                given.feedback.pushWarning(f"No refuge has room for another {no_place:,.0f}.")
            styles.load(given.context, f"{package}people", "People", styles.people(colors))
            has_queues = summary["settings"]["queues"]
            if has_queues:
                alone = summary["trapped_without_queues"]
                given.feedback.pushInfo(f"On empty streets, {alone:,.0f} would be.")
            routes = package + ("links" if has_queues else "routes")
            styles.load(given.context, routes, "Routes, by people", styles.routes)
        styles.load(given.context, f"{package}refuges", "Refuges", styles.refuges)
        if (ordered := summary["trapped_with_orders"]) is not None:
            given.feedback.pushInfo(f"With the orders in {folder}, {ordered:,.0f} would be.")
            styles.load(given.context, f"{package}orders", "Orders, by people", styles.routes)
        if summary["sites"]:
            styles.load(given.context, f"{package}sites", "New sites", styles.sites)
        return {"TRAPPED": summary["trapped"]}


ALGORITHMS = (Spread, Flood, Arrival, Travel, Evacuate)
