"""What every file reader must do. Each check's docstring says how to mend a failure."""

import copy
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial, update_wrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy import sparse

from albench.contracts.dataset import Data
from albench.contracts.reader import Reader
from albench.errors import Skip
from albench.preparation.reading import as_data, row_count
from albench.testing.requirements import require


def checks(reader: Reader, *samples: Path) -> Iterator[Callable[[Reader], None]]:
    yield from (valid_suffixes, other_files, damaged_file)
    for check in (readable_samples, determinism, untouched_samples):
        yield update_wrapper(partial(check, samples=samples), check)


def valid_suffixes(reader: Reader) -> None:
    """Make suffixes a tuple of endings in lower case, such as (".xyz",), or write accepts."""
    suffixes = reader.suffixes
    require(isinstance(suffixes, tuple), f"suffixes is {suffixes!r}, not a tuple")
    for each in suffixes:
        require(
            each.startswith(".") and each == each.lower(),
            f"'{each}' needs a leading dot and lower case",
        )
    own_rule = type(reader).accepts is not Reader.accepts
    require(suffixes or own_rule, "it accepts no file")


def other_files(reader: Reader) -> None:
    """Every file is offered to every reader: make accepts return False for others' files."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "data.unheard-of")
        path.write_bytes(_random_bytes())
        require(not reader.accepts(path), f"it accepts {path.name}, which holds random bytes")


def damaged_file(reader: Reader) -> None:
    """Raise InputError for a damaged file, rather than return None or exit."""
    if not reader.suffixes:
        raise Skip("it has no suffixes")
    with TemporaryDirectory() as folder:
        path = Path(folder, f"data{reader.suffixes[0]}")
        path.write_bytes(_random_bytes())
        try:
            data = copy.deepcopy(reader).read(path, None)
        except Exception:  # albench reports any of these as a file that cannot be read
            return
    require(isinstance(data, Data), f"read returned {data!r} for random bytes")


def readable_samples(reader: Reader, samples: Sequence[Path]) -> None:
    """Accept the sample, and return albench.Data with one row a sample, and as many labels."""
    for path in _isolated_copies(samples):
        require(reader.accepts(path), f"it does not accept {path.name}")
        data = copy.deepcopy(reader).read(path, None)
        require(isinstance(data, Data), f"read returned no albench.Data for {path.name}")
        require(rows := row_count(as_data(data).X), f"{path.name} gave no rows")
        require(data.y is None or row_count(data.y) == rows, "X and y differ in length")


def determinism(reader: Reader, samples: Sequence[Path]) -> None:
    """Batches name rows by their position: return the same rows in the same order every time."""
    for path in _isolated_copies(samples):
        first, second = (copy.deepcopy(reader).read(path, None) for _ in range(2))
        same = all(_as_text(getattr(first, k)) == _as_text(getattr(second, k)) for k in "Xy")
        require(same, f"two readings of {path.name} differ")


def untouched_samples(reader: Reader, samples: Sequence[Path]) -> None:
    """The file is the user's: write neither to it nor beside it."""

    def contents(folder: Path) -> dict[Path, bytes]:
        return {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}

    for path in _isolated_copies(samples):
        before = contents(path.parent)
        copy.deepcopy(reader).read(path, None)
        require(contents(path.parent) == before, f"reading {path.name} changed its folder")


def _isolated_copies(samples: Sequence[Path]) -> Iterator[Path]:
    """Each sample alone in a folder, where a faulty reader can do no harm."""
    if not samples:
        raise Skip("needs a file to read: --sample FILE")
    for sample in samples:
        with TemporaryDirectory() as folder:
            duplicate = shutil.copytree if sample.is_dir() else shutil.copyfile
            yield Path(duplicate(sample, Path(folder, sample.resolve().name)))


def _as_text(values: Any) -> str:
    if sparse.issparse(values):
        return str([each.tolist() for each in sparse.find(values)])
    return str(np.asarray(values).tolist())


def _random_bytes() -> bytes:
    return np.random.default_rng(0).bytes(200)
