"""Notes and progress, sent from wherever the work happens to whoever is watching."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Listener:
    """Receives feedback. This default logs notes and ignores progress."""

    def note(self, text: str) -> None:
        logging.getLogger("albench").warning(text)

    def progress(self, activity: str, done: int, total: int) -> None:
        """``done`` of ``total`` steps of an activity are finished."""


class Collector(Listener):
    """Keeps each distinct note, and passes progress on."""

    def __init__(self, onward: Listener | None = None) -> None:
        self.notes: list[str] = []
        self._onward = onward or Listener()

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def progress(self, activity: str, done: int, total: int) -> None:
        self._onward.progress(activity, done, total)


class NotesOnly(Listener):
    """Passes notes on, from work whose progress is reported as a whole."""

    def __init__(self, onward: Listener) -> None:
        self._onward = onward

    def note(self, text: str) -> None:
        self._onward.note(text)


_DEFAULT = Listener()
_current: ContextVar[Listener] = ContextVar("listener", default=_DEFAULT)


def current_listener() -> Listener:
    return _current.get()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send all feedback within the block to ``listener``."""
    token = _current.set(listener)
    try:
        yield
    finally:
        _current.reset(token)


def note(text: str) -> None:
    """Tell the user something about the work, such as that an approximation is in use."""
    current_listener().note(text)


def track(steps: Collection[T], activity: str) -> Iterator[T]:
    """Iterate over ``steps`` while showing progress under the name ``activity``."""
    listener = current_listener()
    try:
        for done, step in enumerate(steps):
            listener.progress(activity, done, len(steps))
            yield step
    finally:  # also if the loop is left early
        listener.progress(activity, len(steps), len(steps))


@contextmanager
def busy(activity: str) -> Iterator[None]:
    """Name work that has no steps to count."""
    listener = current_listener()
    listener.progress(activity, 0, 1)
    try:
        yield
    finally:
        listener.progress(activity, 1, 1)
