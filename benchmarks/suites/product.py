"""Evaluators, reading files, a whole study and start-up."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import albench
from albench.feedback import Collector, listening
from albench.testing import make_pool

from .data import Timing, clusters, digits, sizes
from .driving import REGISTRY, prepared


class Evaluators(Timing):
    params = (list(REGISTRY.entries["evaluators"]),)
    param_names = ("evaluator",)
    number = 1

    def setup(self, evaluator):
        self.X, self.y = digits()
        labels = np.where(np.arange(len(self.y)) < 100, self.y, np.nan)
        self.pool = make_pool(self.X, labels, evaluator=evaluator)
        make_pool(self.X[:120], labels[:120], evaluator=evaluator).model()  # imports

    def track_error(self, evaluator):
        return float((self.pool.model().predict(self.X) != self.y).mean())

    def time_fit_and_predict(self, evaluator):
        self.track_error(evaluator)


class Reading(Timing):
    params = (sizes(5000, 100_000), ["csv", "parquet"])
    param_names = ("rows", "format")

    def setup(self, rows, suffix):
        X, y = clusters(rows, 50)
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, f"table.{suffix}")
        frame = pd.DataFrame(X.round(6)).add_prefix("x").assign(label=y)
        getattr(frame, f"to_{suffix}")(self.path, index=False)

    def teardown(self, rows, suffix):
        self.folder.cleanup()

    def time_read_and_prepare(self, rows, suffix):
        prepared(self.path)

    peakmem_read_and_prepare = time_read_and_prepare


class Study(Timing):
    number = 1

    def time_compare(self):
        with tempfile.TemporaryDirectory() as out, listening(Collector()):
            albench.compare(repeats=1, jobs=1, out=out)

    peakmem_compare = time_compare


class StartUp(Timing):
    params = (["--help", "list"],)
    param_names = ("command",)

    def time_command(self, command):
        subprocess.run([sys.executable, "-m", "albench", command], check=True, capture_output=True)
