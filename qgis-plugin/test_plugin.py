"""The installed plugin, in QGIS's own Python. `scripts/check-qgis` sets it up and runs this."""

import json
import math
import os
import shutil
import subprocess
from pathlib import Path

import processing
import pytest
from osgeo import gdal
from processing.core.Processing import Processing
from processing.core.ProcessingConfig import ProcessingConfig
from processing.gui.Postprocessing import handleAlgorithmResults
from qgis import core

import sandtide_qgis

TOWN = {
    "HAZARD": "arrival.tif",
    "ROADS": "roads.geojson",
    "OFF_ROAD": 0.8,
    "LAND_COVER": "land-cover.tif",
    "CLASSES": "classes.csv",
    "ELEVATION": "elevation.tif",
    "SAFE": "refuges.gpkg",
    "PEOPLE": "residents.gpkg",
    "DELAY": "8min",
    "OUTPUT": "results",
}


class Dialog(core.QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.warnings, self.shares = [], []
        self.progressChanged.connect(self.shares.append)

    def pushWarning(self, text):
        self.warnings.append(text)


def sandtide(line):
    return json.loads(subprocess.check_output(["sandtide", *line.split(), "--json"]))


def through_qgis_process(algorithm, **values):
    words = [
        f"--{k}={v}" for k, all in values.items() for v in (all if type(all) is list else [all])
    ]
    program = shutil.which("qgis_process.bin") or "qgis_process"
    line = [program, "--json", "run", f"sandtide:{algorithm}", *words]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["results"]


def assert_same_cells(first, second):
    rasters = [gdal.Open(str(path)) for path in (first, second)]
    assert rasters[0].GetGeoTransform() == rasters[1].GetGeoTransform()
    assert rasters[0].ReadRaster() == rasters[1].ReadRaster()


@pytest.fixture(scope="session", autouse=True)
def application():
    application = core.QgsApplication([], True)
    application.initQgis()
    Processing.initialize()
    plugin = sandtide_qgis.classFactory(None)
    plugin.initProcessing()
    yield application


@pytest.fixture(autouse=True)
def town(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = sandtide("demo -o .")["study"]
    for name in ["refuges", "residents"]:
        columns = ["X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y"]
        table = gdal.OpenEx(f"{name}.csv", gdal.OF_VECTOR, open_options=columns)
        gdal.VectorTranslate(f"{name}.gpkg", table, options="-a_srs EPSG:32610")
    yield study
    core.QgsProject.instance().clear()


def test_released_fields_and_outputs_stay(application):
    lines = {
        f"{algorithm.id()} {side} {field.name()}: {field.type()}"
        for algorithm in application.processingRegistry().providerById("sandtide").algorithms()
        for side, fields in [
            ("takes", algorithm.parameterDefinitions()),
            ("gives", algorithm.outputDefinitions()),
        ]
        for field in fields
    }
    promised = set(Path(__file__).with_name("promises.txt").read_text().splitlines())
    assert not promised - lines, "released, and now gone"
    assert not lines - promised, "add to promises.txt:\n" + "\n".join(sorted(lines - promised))


def test_evacuate_equals_the_demo(town):
    results = through_qgis_process("evacuate", **TOWN)
    assert results["TRAPPED"] == town["trapped"] and Path(results["REPORT"]).is_file()
    assert_same_cells(results["DEADLINE"], "deadline.tif")


def test_flood_converts_what_sandtide_cannot_read():
    gdal.Translate("heights.img", "elevation.tif")
    given = {"FROM_TEXT": "cell:100,0", "LEVEL": "0:0,10min:0,30min:8", "SPEED": 4}
    through_qgis_process("flood", ELEVATION="heights.img", OUTPUT="out.tif", **given)
    assert_same_cells("out.tif", "arrival.tif")


def test_spread():
    gdal.VectorTranslate("refuges.fgb", "refuges.gpkg")
    given = {"FROM": "refuges.fgb", "RATE": 1, "ANY_ANGLE": "true"}
    through_qgis_process("spread", COST="land-cover.tif", OUTPUT="out.tif", **given)
    sandtide("spread land-cover.tif --from refuges.csv --rate m/min --any-angle -o own.tif")
    assert_same_cells("out.tif", "own.tif")


def test_arrival():
    gdal.Translate("depth_60.img", "elevation.tif", scaleParams=[[0, 1, 0, 0.5]])
    gdal.Translate("depth_60.tif", "depth_60.img")
    shutil.copy("elevation.tif", "depth_120.tif")
    given = {"DEPTH": ["depth_60.img", "depth_120.tif"], "THRESHOLD": 3, "TIME_UNIT": 1}
    through_qgis_process("arrival", OUTPUT="out.tif", **given)
    latest = sandtide("arrival depth_*.tif --threshold 3 --time-unit s -o own.tif")["max"]
    # The depth rises evenly to each cell's height at minute 2.
    heights = gdal.Open("elevation.tif").ReadAsArray()
    assert latest == pytest.approx(2 * 3 / heights[heights >= 3].min())
    assert_same_cells("out.tif", "own.tif")


def test_a_converted_raster_keeps_its_unit():
    for name, driver in [("wave.img", "HFA"), ("own.tif", "GTiff")]:
        copy = gdal.Translate(name, "arrival.tif", format=driver, scaleParams=[[0, 1, 0, 60]])
        copy.GetRasterBand(1).SetUnitType("s")
        del copy
    results = through_qgis_process("evacuate", HAZARD="wave.img", SAFE="refuges.gpkg", OUTPUT="out")
    sandtide("evacuate --hazard own.tif --safe refuges.gpkg -o own")
    assert_same_cells(results["DEADLINE"], "own/deadline.tif")


def test_travel():
    given = {"TO": "refuges.gpkg", "ROADS": "roads.geojson", "ELEVATION": "elevation.tif"}
    results = through_qgis_process("travel", OUTPUT="trips", MORE="--speed 2", **given)
    sandtide(
        "travel --to refuges.csv --roads roads.geojson --elevation elevation.tif --speed 2 -o own"
    )
    assert_same_cells(results["TIME"], "own/time.tif")


def test_only_selected_features_count():
    refuges = core.QgsVectorLayer("refuges.gpkg", "대피소: all")
    core.QgsProject.instance().addMapLayer(refuges)
    refuges.selectByExpression("name = 'Hill'")
    selected = core.QgsProcessingFeatureSourceDefinition(refuges.id(), True)
    chosen = processing.run("sandtide:evacuate", {**TOWN, "SAFE": selected})
    without = processing.run("sandtide:evacuate", {**TOWN, "MORE": "--without-refuge Tower"})
    assert (
        chosen["TRAPPED"]
        == without["TRAPPED"]
        > processing.run("sandtide:evacuate", TOWN)["TRAPPED"]
    )


def test_a_rasters_system_and_nodata_are_those_that_qgis_shows():
    cover = core.QgsRasterLayer("land-cover.tif")
    cover.setCrs(core.QgsCoordinateReferenceSystem("EPSG:32611"))
    cover.dataProvider().setUserNoDataValue(1, [core.QgsRasterRange(1, 1)])
    processing.run(
        "sandtide:spread", {"COST": cover, "FROM_TEXT": "cell:9,99", "OUTPUT": "out.tif"}
    )
    found = sandtide("info out.tif")
    water = (gdal.Open("land-cover.tif").ReadAsArray() == 1).sum()
    assert (found["crs"], found["nodata"]) == ("EPSG:32611", water)


def test_results_load_styled():
    context, dialog = core.QgsProcessingContext(), Dialog()
    context.setProject(core.QgsProject.instance())
    values = {**TOWN, "ADD_REFUGES": 1, "OUTPUT": os.path.abspath("results")}
    processing.run("sandtide:evacuate", values, handleAlgorithmResults, dialog, context)
    layers = {layer.name(): layer for layer in core.QgsProject.instance().mapLayers().values()}
    assert len(layers) == 6
    assert [kind.label for kind in layers["Who gets out"].renderer().classes()][3] == "trapped"
    assert layers["People"].renderer().classAttribute() == "status"
    assert (
        "people"
        in layers["Routes, by people"].renderer().symbol().dataDefinedWidth().asExpression()
    )
    ramp, found = layers["Deadline, in minutes"].renderer().shader(), sandtide("info deadline.tif")
    assert found["infinite"] > 0 and not ramp.shade(math.inf)[0]
    assert ramp.shade(found["min"])[1:4] == (253, 231, 37) and ramp.shade(found["max"])[1:4] == (
        68,
        1,
        84,
    )


def test_warnings_progress_and_errors_reach_the_dialog():
    dialog = Dialog()
    # The search for sites reports after each batch of the trapped, however quick that is.
    values = {**TOWN, "BARRIERS_TEXT": "300005,4999995", "DELAY": "1h", "MORE": "--add-refuges 1"}
    processing.run("sandtide:evacuate", values, feedback=dialog)
    assert "300005,4999995" in dialog.warnings[0]
    assert any(0 < share < 100 for share in dialog.shares)
    with pytest.raises(core.QgsProcessingException, match="invalid value 'soon' for '--delay"):
        processing.run("sandtide:evacuate", {**TOWN, "DELAY": "soon"})


def test_cancelling_leaves_no_results():
    dialog = Dialog()
    dialog.progressChanged.connect(dialog.cancel)
    values = {**TOWN, "MORE": "--cell-size 1 --closures roads"}
    with pytest.raises(core.QgsProcessingException, match="Cancelled"):
        processing.run("sandtide:evacuate", values, feedback=dialog)
    assert not list(Path().glob("results/*"))


def test_the_setting_finds_the_command_or_says_how_to_get_it(town, monkeypatch):
    setting = ProcessingConfig.settings["SANDTIDE_COMMAND"]
    program = shutil.which("sandtide")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("HOME", ".")
    with pytest.raises(core.QgsProcessingException, match=r"not found\. .*cargo install"):
        processing.run("sandtide:evacuate", TOWN)
    monkeypatch.setattr(setting, "value", program)
    assert processing.run("sandtide:evacuate", TOWN)["TRAPPED"] == town["trapped"]
