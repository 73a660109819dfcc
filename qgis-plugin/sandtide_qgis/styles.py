"""How results look once they are loaded."""

from collections.abc import Callable
from typing import Any

from qgis import core
from qgis.PyQt.QtGui import QColor

Style = Callable[[core.QgsMapLayer], None]

# By their codes in status.tif, from 1.
_STATUSES = ["safe", "no hurry", "gets out", "trapped", "no route"]
_SOON_TO_LATE = ["#fde725", "#5ec962", "#21918c", "#3b528b", "#440154"]
# QGIS holds them only weakly, until it has loaded their layers.
_waiting: list[core.QgsProcessingLayerPostProcessorInterface] = []


class _Styler(core.QgsProcessingLayerPostProcessorInterface):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self._style = style

    def postProcessLayer(
        self, layer: core.QgsMapLayer, _context: object, _feedback: object
    ) -> None:
        self._style(layer)
        layer.triggerRepaint()


def apply(details: core.QgsProcessingContext.LayerDetails, style: Style) -> None:
    _waiting.append(_Styler(style))
    details.setPostProcessor(_waiting[-1])


def load(context: core.QgsProcessingContext, source: str, name: str, style: Style) -> None:
    details = core.QgsProcessingContext.LayerDetails(name, context.project(), name)
    # Later versions stack layers by this key, and earlier ones by their sources.
    details.forceName, details.layerSortKey = True, len(context.layersToLoadOnCompletion())
    context.addLayerToLoadOnCompletion(source, details)
    apply(context.layerToLoadOnCompletionDetails(source), style)


def ramp(found: dict[str, Any]) -> Style:
    """Over the finite values that the command found. Infinite cells are left clear."""
    low, high = found["min"] or 0.0, found["max"] or 0.0

    def style(layer: core.QgsRasterLayer) -> None:
        steps = len(_SOON_TO_LATE) - 1
        stops = [(low + (high - low) * at / steps, color) for at, color in enumerate(_SOON_TO_LATE)]
        item, colors = core.QgsColorRampShader.ColorRampItem, core.QgsColorRampShader(low, high)
        colors.setColorRampItemList([item(at, QColor(color), f"{at:.4g}") for at, color in stops])
        shader = core.QgsRasterShader(low, high)
        shader.setRasterShaderFunction(colors)
        renderer = core.QgsSingleBandPseudoColorRenderer(layer.dataProvider(), 1, shader)
        renderer.setClassificationMin(low)
        renderer.setClassificationMax(high)
        layer.setRenderer(renderer)

    return style


def status_colors(path: str) -> dict[str, QColor]:
    """From the file's own palette."""
    layer = core.QgsRasterLayer(path)
    palette = layer.dataProvider().colorTable(1)
    return {name: QColor(palette[code].color) for code, name in enumerate(_STATUSES, 1)}


def statuses(colors: dict[str, QColor]) -> Style:
    def style(layer: core.QgsRasterLayer) -> None:
        kind = core.QgsPalettedRasterRenderer
        classes = [kind.Class(code, colors[name], name) for code, name in enumerate(_STATUSES, 1)]
        layer.setRenderer(kind(layer.dataProvider(), 1, classes))

    return style


def people(colors: dict[str, QColor]) -> Style:
    def category(name: str) -> core.QgsRendererCategory:
        is_left = name in ("trapped", "no route", "no place")
        color = colors.get(name, QColor("#0072b2")).darker(190).name()
        look = {"color": color, "size": "2" if is_left else "1", "outline_color": "white"}
        return core.QgsRendererCategory(name, core.QgsMarkerSymbol.createSimple(look), name)

    def style(layer: core.QgsVectorLayer) -> None:
        categories = [category(name) for name in [*_STATUSES, "no place"]]
        layer.setRenderer(core.QgsCategorizedSymbolRenderer("status", categories))

    return style


def routes(layer: core.QgsVectorLayer) -> None:
    most = layer.maximumValue(layer.fields().indexOf("people")) or 1
    symbol = core.QgsLineSymbol.createSimple({"color": "#8822aa", "capstyle": "round"})
    symbol.setDataDefinedWidth(core.QgsProperty.fromExpression(f'2 * sqrt("people" / {most})'))
    layer.setRenderer(core.QgsSingleSymbolRenderer(symbol))


def _peaks(color: str) -> Style:
    def style(layer: core.QgsVectorLayer) -> None:
        symbol = core.QgsMarkerSymbol.createSimple(
            {"name": "triangle", "color": color, "size": "5"}
        )
        layer.setRenderer(core.QgsSingleSymbolRenderer(symbol))

    return style


refuges, sites = _peaks("#009e73"), _peaks("#56b4e9")
