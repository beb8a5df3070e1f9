"""Named studies, for ``albench reproduce``."""

import albench
from albench_plugins.studies.alnr import AlnrSensitivity, AlnrYale
from albench_plugins.studies.lapgod import LapgodORL, LapgodYale
from albench_plugins.studies.leaderboard import Leaderboard
from albench_plugins.studies.lu2023 import Lu2023
from albench_plugins.studies.toys import AlnrToy, LapgodToy


@albench.hookimpl
def albench_studies() -> dict[str, type[albench.Reproduction]]:
    return {
        "lapgod-yale": LapgodYale,
        "lapgod-orl": LapgodORL,
        "lapgod-toy": LapgodToy,
        "alnr-toy": AlnrToy,
        "alnr-yale": AlnrYale,
        "alnr-sensitivity": AlnrSensitivity,
        "lu2023": Lu2023,
        "leaderboard": Leaderboard,
    }
