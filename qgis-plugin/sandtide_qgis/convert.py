"""From QGIS's layers to files that the command reads, holding just what QGIS shows."""

import re
from pathlib import Path

from osgeo import gdal
from qgis.core import (
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterNuller,
    QgsRasterPipe,
    QgsVectorFileWriter,
    QgsWkbTypes,
)

# These go as they are, so that their units and times are kept.
_READ_DIRECTLY = {".tif", ".tiff", ".asc", ".nc"}
_MEANINGFUL = {"SANDTIDE_LIMIT", "units", "UNITS", "positive", "standard_name"}
_MEANINGFUL |= {"time#units", "time#calendar", "NETCDF_DIM_time"}


def _temporary(name: str, extension: str) -> str:
    """The name is kept, since messages show it, and it may hold a time."""
    safe = re.sub(r'[<>:"/\\|?*\[\]]', "_", name)
    folder = Path(QgsProcessingUtils.generateTempFilename("layer")).parent
    return str(folder / f"{safe}{extension}")


def raster(layer: QgsRasterLayer) -> str:
    provider = layer.dataProvider()
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    path, bands = Path(parts.get("path") or layer.name()), range(1, layer.bandCount() + 1)
    has_own_nodata = any(
        provider.userNoDataValues(band)
        or provider.sourceHasNoDataValue(band) != provider.useSourceNoDataValue(band)
        for band in bands
    )
    is_as_stored = layer.crs() == provider.crs() and not has_own_nodata
    if is_as_stored and path.suffix.lower() in _READ_DIRECTLY and path.is_file():
        return f"{path}:{parts['layerName']}" if parts.get("layerName") else str(path)
    if not provider.xSize():
        raise QgsProcessingException(f"{layer.name()} has no cells of its own; export it first")
    copy, pipe = _temporary(path.stem, ".tif"), QgsRasterPipe()
    pipe.set(provider.clone())
    pipe.insert(1, _nuller(layer))
    grid = provider.xSize(), provider.ySize(), provider.extent(), layer.crs()
    if QgsRasterFileWriter(copy).writeRaster(pipe, *grid, layer.transformContext()):
        raise QgsProcessingException(f"QGIS cannot convert {layer.name()} to a GeoTIFF")
    if layer.providerType() == "gdal":
        _keep_meaning(layer.source(), copy)
    return copy


def _keep_meaning(source: str, copy: str) -> None:
    """QGIS writes only the values, and not their unit, their times or where a spread stopped."""
    original, converted = gdal.Open(source), gdal.Open(copy, gdal.GA_Update)
    if original is None or converted is None:
        raise QgsProcessingException(f"GDAL cannot read the unit of {source}")
    converted.SetMetadata(_meaningful(original.GetMetadata()))
    for number in range(1, min(original.RasterCount, converted.RasterCount) + 1):
        band, twin = original.GetRasterBand(number), converted.GetRasterBand(number)
        twin.SetUnitType(band.GetUnitType())
        twin.SetDescription(band.GetDescription())
        twin.SetMetadata(_meaningful(band.GetMetadata()))


def _meaningful(items: dict[str, str]) -> dict[str, str]:
    return {key: value for key, value in items.items() if key in _MEANINGFUL}


def _nuller(layer: QgsRasterLayer) -> QgsRasterNuller:
    nuller = QgsRasterNuller()
    for band in range(1, layer.bandCount() + 1):
        nuller.setNoData(band, layer.dataProvider().userNoDataValues(band))
    return nuller


def shapes(
    source: QgsProcessingFeatureSource,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> str:
    """Always a copy, so that a selection, a filter and unsaved edits all count."""
    copy = _temporary(source.sourceName(), ".gpkg")
    options = QgsVectorFileWriter.SaveVectorOptions()
    # The layer may have a column `fid` whose values repeat.
    options.driverName, options.layerOptions = "GPKG", ["FID=sandtide_row"]
    kind, transforms = QgsWkbTypes.Type.Unknown, context.transformContext()
    writer = QgsVectorFileWriter.create(
        copy, source.fields(), kind, source.sourceCrs(), transforms, options
    )
    unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    for feature in source.getFeatures(QgsFeatureRequest(), unchecked):
        if feedback.isCanceled():
            raise QgsProcessingException("Cancelled.")
        if feature.hasGeometry():
            geometry = feature.geometry()
            geometry.convertToStraightSegment()
            feature.setGeometry(geometry)
        if not writer.addFeature(feature):
            raise QgsProcessingException(f"{source.sourceName()}: {writer.errorMessage()}")
    # The file is whole only once its writer has gone.
    del writer
    return copy
