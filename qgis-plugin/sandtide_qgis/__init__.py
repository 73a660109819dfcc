"""sandtide in QGIS's Processing toolbox. It runs the command, and holds none of the model."""

from qgis.core import QgsApplication

from .provider import Provider


class Plugin:
    def initProcessing(self) -> None:
        self._provider = Provider()
        QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        self.initProcessing()

    def unload(self) -> None:
        QgsApplication.processingRegistry().removeProvider(self._provider)


def classFactory(_interface: object) -> Plugin:
    return Plugin()
