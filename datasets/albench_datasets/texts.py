"""Short texts with their classes. A published test part is kept as the test part."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from albench import Data, Dataset
from albench_datasets.download import GitHubFolder
from albench_datasets.sampled import Sampled

_BANKING = GitHubFolder(
    "PolyAI-LDN/task-specific-datasets", "57ec275d8078af65b7731c2a98be812d844a6d6b", "banking_data"
)
_CLINC = GitHubFolder("clinc/oos-eval", "828f8093932c8fe6ca7936c3d2e52903b1c523de", "data")
_SINICA = GitHubFolder(
    "AcademiaSinicaNLPLab/sentiment_dataset", "23c72429de5fb3d2f3da87bf2efb5559c15b78f7", "data"
)
_NEWS = GitHubFolder(
    "mhjabreel/CharCnn_Keras", "555590db4219b1243abb1918effd6a7425a2d75f", "data/ag_news_csv"
)
_SMS = GitHubFolder(
    "justmarkham/pycon-2016-tutorial", "5339710562cc46c4a32a369d63f1e8751a18a54e", "data"
)

_Examples = list[tuple[str, str]]
"""Pairs of a text and its label."""


def _as_data(pool: _Examples, test: _Examples | None = None) -> Data:
    import pandas as pd

    texts, labels = zip(*pool, *(test or []), strict=True)
    test_rows = None if test is None else np.arange(len(pool), len(texts))
    X = pd.DataFrame({"text": texts})
    return Data(X, np.array(labels), "classification", "table", test=test_rows)


def _csv_rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def _numbered_lines(path: Path, encoding: str, classes: tuple[str, ...]) -> _Examples:
    """Each line is the number of a class, a space and a text."""
    with path.open(encoding=encoding) as file:
        return [(line[2:].strip(), classes[int(line[0])]) for line in file]


class Banking77(Sampled):
    """13,083 requests to a bank; 77 intents (Casanueva et al. 2020)."""

    files = (
        _BANKING.file(
            "train.csv",
            "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
            "banking77_train.csv",
        ),
        _BANKING.file(
            "test.csv",
            "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
            "banking77_test.csv",
        ),
    )

    def load_all(self) -> Data:
        pool, test = (
            [(text, label) for text, label in _csv_rows(path)[1:]] for path in self.paths()
        )
        return _as_data(pool, test)


@dataclass
class Clinc150(Sampled):
    """22,500 requests to a voice assistant; 150 intents (Larson et al. 2019).

    ``out_of_scope`` adds 1,200 requests that have none of the intents, as the class ``oos``.
    """

    files = (
        _CLINC.file(
            "data_full.json",
            "36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0",
            "clinc_data_full.json",
        ),
    )

    out_of_scope: bool = False

    def load_all(self) -> Data:
        parts = json.loads(self.paths()[0].read_bytes())
        pool, test = parts["train"] + parts["val"], parts["test"]
        if self.out_of_scope:
            pool += parts["oos_train"] + parts["oos_val"]
            test += parts["oos_test"]
        return _as_data(pool, test)


class TREC(Sampled):
    """5,952 questions by the kind of answer that they ask for; 6 classes (Li and Roth 2002)."""

    files = (
        _SINICA.file(
            "TREC.train.all", "c8183fd8c2a5cc4a9a1c56548d7c6410a8b71ed7843df9ef1f0a05cd7cf2fb3e"
        ),
        _SINICA.file(
            "TREC.test.all", "92a6a3cede5678b447ef5f1d7ec474134fcda211e6590e6fa627b4a2c68e4566"
        ),
    )

    def load_all(self) -> Data:
        classes = ("description", "entity", "abbreviation", "human", "location", "number")
        return _as_data(*(_numbered_lines(path, "latin-1", classes) for path in self.paths()))


class SST2(Sampled):
    """8,741 sentences from film reviews, negative or positive (Socher et al. 2013)."""

    files = (
        _SINICA.file(
            "stsa.binary.train", "71c04bcc41291fa47454dd670df701b14ee9249156babeaac404cfe2c8d74338"
        ),
        _SINICA.file(
            "stsa.binary.test", "6a80dc9b9a0db2d3b37f2f809304febad31c90ab67a5b4157b7d9f881c53ef5b"
        ),
    )

    def load_all(self) -> Data:
        classes = ("negative", "positive")
        return _as_data(*(_numbered_lines(path, "utf-8", classes) for path in self.paths()))


class AGNews(Sampled):
    """7,600 news stories; 4 topics (Gulli; the test file of Zhang et al. 2015)."""

    files = (
        _NEWS.file(
            "test.csv",
            "521465c2428ed7f02f8d6db6ffdd4b5447c1c701962353eb2c40d548c3c85699",
            "ag_news_test.csv",
        ),
    )

    def load_all(self) -> Data:
        topics = {"1": "world", "2": "sports", "3": "business", "4": "science and technology"}
        stories = _csv_rows(self.paths()[0])
        # The file has a backslash where the story had a line break.
        return _as_data(
            [
                (f"{title} {body}".replace("\\", " "), topics[topic])
                for topic, title, body in stories
            ]
        )


class SMS(Sampled):
    """5,574 text messages, 747 of them spam (Almeida and Hidalgo)."""

    files = (
        _SMS.file("sms.tsv", "7d039a24a6083ed9ef0f806ebad56bbb976e3aeb8de05669173bfdc4996c239d"),
    )

    def load_all(self) -> Data:
        with self.paths()[0].open(encoding="utf-8") as file:
            lines = [line.partition("\t") for line in file]
        return _as_data([(text.strip(), label) for label, _, text in lines])


DATASETS: dict[str, type[Dataset]] = {
    "banking77": Banking77,
    "clinc150": Clinc150,
    "trec": TREC,
    "sst2": SST2,
    "ag-news": AGNews,
    "sms": SMS,
}
