"""What every data set must do. Each check's docstring says how to mend a failure."""

from collections.abc import Callable, Iterator

import numpy as np

from albench.contracts.dataset import Data, Dataset
from albench.experiment.fingerprint import data_digest
from albench.preparation.features import Preparation
from albench.preparation.options import ReadOptions
from albench.preparation.sources import Source, load_sources
from albench.registry.catalog import Registry
from albench.testing.requirements import require


def checks(dataset: Dataset) -> Iterator[Callable[[Dataset], None]]:
    yield from (usable_data, determinism, valid_test_part)


def usable_data(dataset: Dataset) -> None:
    """Return albench.Data with finite features, one label a row and two or more distinct labels."""
    require(isinstance(dataset.load(), Data), "load did not return albench.Data")
    data = _source(dataset).data
    Preparation(data.kind, "auto").fit_transform(data.X)


def determinism(dataset: Dataset) -> None:
    """Seed whatever load generates, samples or shuffles."""
    first, second = (
        data_digest(each.data, each.rows) for each in (_source(dataset), _source(dataset))
    )
    require(first == second, "two loads gave different data")


def valid_test_part(dataset: Dataset) -> None:
    """Make Data.test distinct row positions that leave a pool, and share no group with it."""
    data = dataset.load()
    if data.test is None:
        return
    test, rows = np.asarray(data.test), np.arange(np.shape(data.X)[0])
    require(test.dtype.kind in "iu" and np.isin(test, rows).all(), "test holds no row positions")
    require(
        0 < len(np.unique(test)) == len(test) < len(rows), "test repeats a row, or is all or none"
    )
    if data.groups is not None:
        groups = np.asarray(data.groups)
        require(
            not np.isin(groups[test], np.delete(groups, test)).any(), "a group is on both sides"
        )


def _source(dataset: Dataset) -> Source:
    return load_sources(Registry([]), dataset, ReadOptions())[0]
