"""Public data sets that are downloaded on first use.

The tables come from UCI, LIBSVM and other public collections, as prepared by Zhan et al.
(IJCAI 2021). The sources are pinned to commits.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from albench import Array, Data, Dataset
from albench import numerics as nx
from albench_datasets.download import fetch

_GITHUB = "https://raw.githubusercontent.com"


class _Downloaded(Dataset):
    source: ClassVar[str]
    file: ClassVar[str]
    sha256: ClassVar[str]

    def path(self) -> Path:
        return fetch(f"{self.source}/{self.file}", self.sha256)


class _Matlab(_Downloaded):
    source = (
        f"{_GITHUB}/jundongl/scikit-feature/48cffad4e88ff4b9d2f1c7baffb314d1b3303792/skfeature/data"
    )

    def arrays(self) -> tuple[Array, Array]:
        from scipy.io import loadmat

        content = loadmat(self.path())
        return content["X"], content["Y"].ravel()


@dataclass
class _Images(_Matlab):
    """Pixels from 0 to 1 or, with ``unit``, each image scaled to unit length."""

    unit: bool = False

    def load(self) -> Data:
        X, y = self.arrays()
        X = X / 255 if X.dtype == np.uint8 else X
        return Data(nx.unit_rows(X) if self.unit else X, y, "classification")


class _Posts(_Matlab):
    def load(self) -> Data:
        from scipy import sparse

        counts, y = self.arrays()
        # Each row is weighted by itself alone: nothing is learnt from rows that may be tested on.
        return Data(
            nx.unit_rows(sparse.csr_array(np.log1p(counts, dtype=float))), y, "classification"
        )


class _Table(_Downloaded):
    source = (
        f"{_GITHUB}/SineZHAN/ComparativeSurveyIJCAI2021PoolBasedAL/"
        "c200b4735ab2764bd06359c5b282fc2b48430c5c/Dataset/dealeddata"
    )

    def load(self) -> Data:
        from sklearn.datasets import load_svmlight_file

        X, y = load_svmlight_file(self.path())
        return Data(X.toarray(), y, "classification", "table")


class Yale(_Images):
    """165 faces of 15 people, 32 x 32 pixels (Yale Face Database, cropped by Cai and He)."""

    file = "Yale.mat"
    sha256 = "cccd29abd2c520dd5cc8ff7645b422c2bdadd59406a6b6a0239143d9d44afcf3"


class ORL(_Images):
    """400 faces of 40 people, 32 x 32 pixels (AT&T Laboratories, cropped by Cai and He)."""

    file = "ORL.mat"
    sha256 = "e257ec36002e48688ed7f3b9fda13f479f2fd98864fa0672d1353eda1912b189"


class COIL20(_Images):
    """1,440 views of 20 objects, 32 x 32 pixels (Columbia Object Image Library)."""

    file = "COIL20.mat"
    sha256 = "4595ebdda07f47b0eb014fcfaddc22b452f9aed9c1d9261a0d5bc336c1ee1344"


class PCMAC(_Posts):
    """1,943 posts on PC or Mac hardware (20 Newsgroups), as log word counts."""

    file = "PCMAC.mat"
    sha256 = "9999dfccf97ab88f87127dd3457da436acb75cda9f0af4750e7cae5fe1a31b25"


class RELATHE(_Posts):
    """1,427 posts on religion or atheism (20 Newsgroups), as log word counts."""

    file = "RELATHE.mat"
    sha256 = "1091fe26c721aa69ddc5ce3ebcef54e03565809cae07e1769cef45ad23ab28d0"


class Banana(_Table):
    """5,300 synthetic points in the plane; 2 classes."""

    file = "banana-svmstyle.txt"
    sha256 = "5e29d8d1c7ce4333a20db5d1742ec769c5b19ac5c95208ec6b9ea3934df0eaa1"


class Checkerboard(_Table):
    """1,600 synthetic points on a checkerboard; 2 classes."""

    file = "checkerboard-svmstyle.txt"
    sha256 = "248e720e47caa65bad739fa231f6c96f155fc9727829dc9d008663675d104d31"


class Glass(_Table):
    """Fragments of glass by composition; 6 skewed classes."""

    file = "glass-svmstyle.txt"
    sha256 = "f2d4cb0b57ce78c411b8c1d1db47e53dba1da4d2016370ca4463295c70ae3bbd"


class Heart(_Table):
    """270 patients with or without heart disease."""

    file = "heart-svmstyle.txt"
    sha256 = "671652b87f81e679315026d3582ff2c6f6d50b4c20e026050a0dc2200a9a7e2f"


class Ionosphere(_Table):
    """351 radar returns, good or bad."""

    file = "ionosphere-svmstyle.txt"
    sha256 = "c4f7fb384c95f758fbc92e06652b952cdf906e28707a5f24ab5b1d691d9296e3"


class Parkinsons(_Table):
    """195 voice recordings; 2 skewed classes."""

    file = "parkinsons-svmstyle.txt"
    sha256 = "aec5103b7edf76c4ad8ef851fc266db3e45d05c0a11810b4b7ae7fff30290d37"


class Pima(_Table):
    """768 patients with or without diabetes."""

    file = "diabetes-svmstyle.txt"
    sha256 = "2dca3b76a3d138de239bd5a24ff9703530a74064ae2569e06b3274c0e7262074"


class Seeds(_Table):
    """210 wheat kernels; 3 classes."""

    file = "seeds-svmstyle.txt"
    sha256 = "5998b98561260d77e6642121b7490f8adc92939280cdca402b9f1bd3bd02ae1c"


class Sonar(_Table):
    """208 sonar echoes of rocks or mines."""

    file = "sonar-svmstyle.txt"
    sha256 = "5d820b62d9873f13b283738971b02aef67900fcd98b310c8e77eca3d0dc53daa"


class Thyroid(_Table):
    """215 thyroid tests; 3 skewed classes."""

    file = "thyroid-svmstyle.txt"
    sha256 = "1091df161dbf0dd50c061f96284c353e8fb93b11957958649759cdb3ec66a85a"


class TicTacToe(_Table):
    """958 final boards, won by x or not."""

    file = "tictactoe-svmstyle.txt"
    sha256 = "e2bd8dd47d38e8df822e4c69d9179642eacf064c4ef30a23808f4199c8cd6428"


class WDBC(_Table):
    """569 tumours: breast-cancer in the row order of published benchmarks."""

    file = "wdbc-svmstyle.txt"
    sha256 = "66704dc3f9630f2589f6297e3a75af6b62a2f6db14f2a097c4ee9e4441b57636"


DATASETS: dict[str, type[Dataset]] = {
    "yale": Yale,
    "orl": ORL,
    "coil20": COIL20,
    "pcmac": PCMAC,
    "relathe": RELATHE,
    "banana": Banana,
    "checkerboard": Checkerboard,
    "glass": Glass,
    "heart": Heart,
    "ionosphere": Ionosphere,
    "parkinsons": Parkinsons,
    "pima": Pima,
    "seeds": Seeds,
    "sonar": Sonar,
    "thyroid": Thyroid,
    "tictactoe": TicTacToe,
    "wdbc": WDBC,
}
