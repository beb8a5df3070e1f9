"""Larger tables, most of them from UCI, as kept by PMLB (Olson et al. 2017; Romano et al. 2021)."""

import re
from dataclasses import replace
from typing import Any, ClassVar

from albench import Data, Dataset, Kind, Task
from albench_datasets.download import File, GitHubFolder
from albench_datasets.sampled import Sampled

_SOURCE = GitHubFolder(
    "EpistasisLab/pmlb",
    "7c1f4bdc00136dc2e55c87fa6b8ba6e8af6d1a68",
    "datasets",
    host="https://media.githubusercontent.com/media",
)
_RENAMED = {"car": "_deprecated_car", "cmc": "_deprecated_cmc"}
_ALL = ".*"


def _all_but(names: str) -> str:
    return f"(?!({names})$).*"


def _files(name: str, sha256: str) -> tuple[File, ...]:
    name_at_source = _RENAMED.get(name, name)
    return (_SOURCE.file(f"{name_at_source}/{name_at_source}.tsv.gz", sha256, f"{name}.tsv.gz"),)


class _Table(Sampled):
    task: ClassVar[Task] = "classification"
    kind: ClassVar[Kind] = "table"
    categorical: ClassVar[str] = ""
    """A pattern for the names of the columns whose whole numbers stand for categories."""

    def table(self) -> Any:
        import pandas as pd

        # The default engine rounds long numbers differently in pandas 2 and 3.
        return pd.read_csv(self.paths()[0], sep="\t", engine="pyarrow")

    def load_all(self) -> Data:
        X = self.table()
        y = X.pop("target").to_numpy()
        categories = {name: "category" for name in X if re.fullmatch(self.categorical, name)}
        X = X.astype(categories) if categories else X.to_numpy(float)
        return Data(X, y, self.task, self.kind)


class _Features(_Table):
    kind = "features"


class _Regression(_Table):
    task = "regression"


class Adult(_Table):
    """48,842 people in a census, by whether they earn over $50,000."""

    files = _files("adult", "fb8bc76eafa39558b6044907f23416faf99099cefb8afd06a2cf5afbdae1b506")
    categorical = (
        "workclass|education|marital-status|occupation|relationship|race|sex|native-country"
    )


class Car(_Table):
    """1,728 cars by 6 categories; 4 skewed classes."""

    files = _files("car", "32d94576f8622f22279a02099e5269511a8b14fee6a441e880730966763b79c9")
    categorical = _ALL


class CMC(_Table):
    """1,473 couples in Indonesia by their contraception; 3 classes."""

    files = _files("cmc", "ab5d7d023fe766a4a0724b99621cd18cf0a3c644db3b7599a604d6b68a30511f")
    categorical = r"Wifes_religion|Wifes_now_working\?|Husbands_occupation|Media_exposure"


class Coil2000(_Table):
    """9,822 customers of an insurer, 6% with a caravan policy."""

    files = _files("coil2000", "849976657dc371578819f225ce81eb9a76bd084ce743b5ff6753e415567c68dd")
    categorical = "MOSTYPE|MOSHOOFD"


class Connect4(_Table):
    """67,557 positions of Connect Four: won, lost or drawn."""

    files = _files("connect_4", "e283074e1123d23361332bd83414c172640d2596fc076d1e20e8f4a64a658137")
    categorical = _ALL


class FARS(_Table):
    """100,968 people in road accidents, by their injury; 8 skewed classes."""

    files = _files("fars", "aa9ed26f7111c3998e867d30986075f26f0fb0a35bf70645fa482713e2cf5c71")
    categorical = _all_but("AGE|ALCOHOL_TEST_RESULT")


class Hypothyroid(_Table):
    """3,163 patients, 5% with an underactive thyroid.

    PMLB replaced each measurement by its rank as text, in which 10 comes before 2.
    """

    files = _files(
        "hypothyroid", "da3dd345d4cbdaeda8c1d0f3c91cb6ee45eb6dc6a40b6668933806a9e653ad26"
    )
    measured = ("age", "TSH", "T3", "TT4", "T4U", "FTI", "TBG")
    categorical = _all_but("|".join(measured))

    def table(self) -> Any:
        table = super().table()
        for name in self.measured:  # the last rank is that of "?", a missing value
            table[name] = table[name].where(table[name] < table[name].max())
        return table


class KRvsKP(_Table):
    """3,196 chess endings of king and rook against king and pawn, won or not."""

    files = _files("kr_vs_kp", "f1004d98e1ca1fcfd9809627e4a751c7acd821743a75e49c6f2a8853f32fb24f")
    categorical = _ALL


class KRKOpt(_Features):
    """28,056 chess endings by the three pieces' coordinates; 18 classes of moves to mate."""

    files = _files("krkopt", "0d05767a4c118752a25c4632aeea3b71ffa1bfe122b6a2401f85d20541be19a4")


class Letter(_Features):
    """20,000 printed capitals by 16 measurements; 26 classes."""

    files = _files("letter", "f8ffe4f9920dc63fb85b864cc1afffb66e45c6e302d175905fd7db04ba67b8c6")


class Magic(_Table):
    """19,020 simulated showers in a telescope, from gamma rays or hadrons."""

    files = _files("magic", "c823ea26d676538f9194d41f290798ff2f3fe59255c340418fd9439d8fc9c07f")


class MfeatPixel(_Features):
    """2,000 handwritten digits of 16 x 15 pixels; 10 classes."""

    files = _files(
        "mfeat_pixel", "2ec3aa555bffb8694d90f857e5728b63db5d648aa9de2999767428d0f97c0801"
    )


class Mushroom(_Table):
    """8,124 mushrooms by 22 categories, edible or poisonous."""

    files = _files("mushroom", "d8daa6822f14604f8567a5a8e5dfa93db6c383cf01aac01812c0ebdce3ab158a")
    categorical = _ALL


class Nursery(_Table):
    """12,958 applications to nursery schools by 8 categories; 4 classes."""

    files = _files("nursery", "5e56c09fc2c6a983c031879fe7de5fc945c44db2ca65f10fc5f5b6fc770489ff")
    categorical = _ALL


class OptDigits(_Features):
    """5,620 handwritten digits of 8 x 8 pixels, among them all of digits; 10 classes."""

    files = _files("optdigits", "b70b7ac68a54d1ccd41bd24f11324c3af96b67541791fb9d8684cbdf151533c3")
    family = "digits"


class PenDigits(_Features):
    """10,992 digits as 8 points of a pen's path; 10 classes."""

    files = _files("pendigits", "73294fc30c2c50bf737c954d04cca3a1be69508535d3d52e2512ec88fefaad3f")


class SatImage(_Features):
    """6,435 patches of a satellite image, 3 x 3 pixels in 4 bands; 6 classes."""

    files = _files("satimage", "1ee8cf9693351db7afe68f6fc32942845caae3e1030c688efa6c5d0b24229f46")


class Segmentation(_Table):
    """2,310 patches of outdoor photographs by 19 measurements; 7 classes."""

    files = _files(
        "segmentation", "980ba4342d2fe489793cc3431678318f8d1467fe6bf6a687eb18bfc2267a049f"
    )


class Shuttle(_Table):
    """58,000 sensor readings from a space shuttle; 7 very skewed classes."""

    files = _files("shuttle", "fb73571feabc1f0c10dc749acb28bf2d0efceeedca2115eafd79ad5b82cdcba0")


class Sleep(_Features):
    """105,908 stretches of sleep by 13 measurements; 5 stages."""

    files = _files("sleep", "da326113ba8074a5931eb92db0c9acbe8a0ffff62aa916b11a761bdef11231ce")


class Vowel(_Features):
    """990 vowels from 15 speakers, each of whom stays on one side of a split; 11 classes."""

    files = _files("vowel", "98d0239c98afa3d94847cd792ce07a316e67927b5e7a178a521fea6a14914eea")

    def load_all(self) -> Data:
        data = super().load_all()
        # The first three columns are the published split, the speaker and the speaker's sex.
        return replace(data, X=data.X[:, 3:], groups=data.X[:, 1].astype(int))


class Waveform(_Features):
    """5,000 synthetic waves of 21 values, beside 19 columns of noise; 3 classes."""

    files = _files(
        "waveform_40", "b095f9d384fbac256b5870d3ca01d687e776a81457351a8a6fa56e7f1d09c4b0"
    )


class WineQuality(_Table):
    """4,898 white wines by 11 chemical measurements; 7 skewed grades."""

    files = _files(
        "wine_quality_white", "0d39f17afc3a1712bd6c460aa941aed7835b3feb142538adfdd31ddc2451d60d"
    )


class Yeast(_Table):
    """1,479 proteins by their place in the cell; 9 skewed classes."""

    files = _files("yeast", "705c335a0d7edb3edf247ea313f2ae334086ce3e6bf4e1b64a8b306befd1c816")


class CPUAct(_Regression):
    """8,192 states of a computer; regression on the share of time in user mode."""

    files = _files(
        "197_cpu_act", "d00fd6bac2eda0821a04ff10277663d211127745a19a474c0feee41a16914fdc"
    )


class House8L(_Regression):
    """22,784 places in the US census of 1990; regression on the median house price."""

    files = _files(
        "218_house_8L", "034378d7304b89725c914779ed819b6d22e62f60f15d1eac774c4a1244bbc790"
    )


class Houses(_Regression):
    """20,640 districts of California; regression on the median house value."""

    files = _files("537_houses", "d383fd58bb79760ffaf0b615942fd47d926a19e75a8f980b79fbe9ad479d9cbf")


class MusicOrigin(_Regression):
    """1,059 pieces of world music; regression on the audio feature V100, not on the origin."""

    files = _files(
        "4544_GeographicalOriginalofMusic",
        "5b20048751e68b6dd76a7b66ada790fb90f9dd41bd8c82d448fe439f8d038969",
    )


class Pol(_Regression):
    """15,000 cases from telecommunications by 48 measurements; regression."""

    files = _files("201_pol", "bfd1b9c6e5f6314f6ddfc285ace11381570ad688c6c857562c3155a4e478530d")


class Puma8NH(_Regression):
    """8,192 noisy, simulated states of a robot arm; regression on a link's acceleration."""

    files = _files(
        "225_puma8NH", "0be6203e167cc5e7b038368dbfe0a7790d5dc423c9d7e42887907c5c03f81c27"
    )


DATASETS: dict[str, type[Dataset]] = {
    "adult": Adult,
    "car": Car,
    "cmc": CMC,
    "coil2000": Coil2000,
    "connect-4": Connect4,
    "fars": FARS,
    "hypothyroid": Hypothyroid,
    "kr-vs-kp": KRvsKP,
    "krkopt": KRKOpt,
    "letter": Letter,
    "magic": Magic,
    "mfeat-pixel": MfeatPixel,
    "mushroom": Mushroom,
    "nursery": Nursery,
    "optdigits": OptDigits,
    "pendigits": PenDigits,
    "satimage": SatImage,
    "segmentation": Segmentation,
    "shuttle": Shuttle,
    "sleep": Sleep,
    "vowel": Vowel,
    "waveform": Waveform,
    "wine-quality": WineQuality,
    "yeast": Yeast,
    "cpu-act": CPUAct,
    "house-8l": House8L,
    "houses": Houses,
    "music-origin": MusicOrigin,
    "pol": Pol,
    "puma8nh": Puma8NH,
}
