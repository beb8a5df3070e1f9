"""The run folder's SQLite file: every finished cell, and every run that asked for cells."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Self

import msgspec

from albench.errors import InputError
from albench.experiment import pairing
from albench.experiment.migration import from_format_1
from albench.experiment.pickmap import add_pick_maps
from albench.experiment.records import Cell, Outcome, Run

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"ALBe")


class Store:
    """Each write is one transaction, so a kill loses nothing and runs may share the file."""

    def __init__(self, folder: Path, *, create: bool) -> None:
        self.path = folder / FILE_NAME
        if not create and not self.path.is_file():
            raise InputError(f"{folder} holds no study: it has no {FILE_NAME}.")
        self._lock = Lock()
        with self._explained():
            self._db = sqlite3.connect(self.path, timeout=120, check_same_thread=False)
        try:
            self._check_format(create)
        except BaseException:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._db.close()

    def begin(self, run: Run) -> list[str]:
        """Record a run, unless the folder holds another study. Returns its other data sets."""
        others: dict[str, None] = {}
        with self._transaction("IMMEDIATE"):
            for (record,) in self._db.execute("SELECT record FROM runs ORDER BY id"):
                earlier = msgspec.json.decode(record, type=Run)
                if cause := pairing.difference(earlier, run):
                    raise InputError(
                        f"{self.path.parent} holds another study ({cause}). Choose another --out."
                    )
                # Only the first run on a data set was planned before any result could be seen.
                new = [info for info in earlier.datasets if info.name not in others]
                first = msgspec.structs.replace(earlier, datasets=new)
                run.exploratory |= pairing.changes_repeats(first, run)
                others |= dict.fromkeys(info.name for info in new)
            self._db.execute("INSERT INTO runs VALUES (NULL, ?)", [_without_outcomes(run)])
        return [name for name in others if all(name != info.name for info in run.datasets)]

    def save(self, *cells: Cell) -> None:
        records = ((cell.key, msgspec.json.encode(cell.outcome).decode()) for cell in cells)
        with self._transaction("IMMEDIATE"):
            self._db.executemany("REPLACE INTO cells VALUES (?, ?)", records)

    def fill(self, cells: list[Cell]) -> None:
        """Give each cell its stored outcome, if it has one; perhaps one with further metrics."""
        query = "SELECT key, outcome FROM cells WHERE key BETWEEN ?1 AND ?1 || '~'"
        with self._transaction():
            for cell in cells:
                curve, *metrics = cell.key.split("\n")
                for key, record in self._db.execute(query, [curve]).fetchall():
                    is_wanted = not cell.outcome or cell.outcome.failed
                    if is_wanted and set(key.split("\n")) >= set(metrics):
                        cell.outcome = msgspec.json.decode(record, type=Outcome)

    def numbers(self) -> list[int]:
        """Those of the runs, oldest first."""
        with self._transaction():
            numbers = [each for (each,) in self._db.execute("SELECT id FROM runs ORDER BY id")]
        if not numbers:
            raise InputError(f"{self.path} holds no run yet.")
        return numbers

    def load(self, number: int | None = None) -> Run:
        """A run with its outcomes; by default the latest."""
        numbers = self.numbers()
        if number is not None and number not in numbers:
            raise InputError(f"{self.path} has no run {number}. Its runs are {numbers}.")
        with self._transaction():
            query = "SELECT record FROM runs WHERE id = ?"
            (record,) = self._db.execute(query, [number or numbers[-1]]).fetchone()
            run = msgspec.json.decode(record, type=Run)
        self.fill(run.cells)
        add_pick_maps(run)
        return run

    def _check_format(self, create: bool) -> None:
        with self._transaction("IMMEDIATE" if create else ""):
            if create and not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
                self._db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                self._db.execute("CREATE TABLE runs (id INTEGER PRIMARY KEY, record TEXT NOT NULL)")
                self._db.execute("CREATE TABLE cells (key TEXT PRIMARY KEY, outcome TEXT NOT NULL)")
            (application,) = self._db.execute("PRAGMA application_id").fetchone()
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if application != _APPLICATION_ID:
            raise InputError(f"{self.path} was not written by albench. Choose another folder.")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format {version}, from a newer albench; "
                f"this one reads format {FORMAT_VERSION}. Upgrade albench."
            )
        if version == 1:
            self._migrate(in_place=create)

    def _migrate(self, in_place: bool) -> None:
        """Reading never changes the file: it migrates a copy in memory."""
        if not in_place:
            with self._explained():
                self._db.backup(copy := sqlite3.connect(":memory:", check_same_thread=False))
            self._db.close()
            self._db = copy
        with self._transaction("IMMEDIATE"):
            if self._db.execute("PRAGMA user_version").fetchone() == (1,):  # or another run did it
                from_format_1(self._db)

    @contextmanager
    def _transaction(self, mode: str = "") -> Iterator[None]:
        with self._lock, self._explained(), self._db:
            self._db.execute(f"BEGIN {mode}")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise OSError(
                    f"Cannot write {self.path}: {error}. If the disk is full, free some space "
                    "and repeat the command; finished cells are kept."
                ) from error
            if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
                raise InputError(f"Cannot use {self.path}: {error}.") from error
            raise InputError(
                f"{self.path} is damaged ({error}). Restore it, or choose another folder."
            ) from error


def _without_outcomes(run: Run) -> str:
    cells = [msgspec.structs.replace(cell, outcome=None) for cell in run.cells]
    return msgspec.json.encode(msgspec.structs.replace(run, cells=cells)).decode()
