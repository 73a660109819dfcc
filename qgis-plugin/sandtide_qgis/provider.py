"""The toolbox's entry, and its one setting."""

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider

from .algorithms import ALGORITHMS
from .command import SETTING


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "sandtide"

    def name(self) -> str:
        return "sandtide"

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        title = "The sandtide command, if it is not on the PATH"
        ProcessingConfig.addSetting(Setting(self.name(), SETTING, title, "", Setting.FILE))
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(SETTING)

    def loadAlgorithms(self) -> None:
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif"]

    def supportsNonFileBasedOutput(self) -> bool:
        return False
