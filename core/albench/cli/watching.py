"""Notes and progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from threading import Event, Thread
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn
from rich.text import Text

from albench.errors import ContractError
from albench.feedback import Listener, listening
from albench.report.text import for_terminal

_TICK_SECONDS = 0.2
_QUIET_SECONDS = 0.5
"""Shorter activities are not shown."""
_FIRST_LINE_SECONDS, _LINE_SECONDS = 3, 8


@dataclass(frozen=True)
class _Activity:
    name: str
    began: float
    done: int = 0
    total: int = 1

    def state(self) -> str:
        elapsed, count = monotonic() - self.began, f"{self.done:,}/{self.total:,}"
        if self.done:
            return f"{count}, about {elapsed / self.done * (self.total - self.done):,.0f} s left"
        return f"{count}, " * (self.total > 1) + f"{elapsed:,.0f} s so far"


class _Watcher(Listener):
    """A bar for each activity that takes a while or, in a log, a line now and then.

    A thread shows them, so that one long step is not silent either.
    """

    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._open: dict[str, _Activity] = {}
        self._shown: dict[str, TaskID] = {}
        self._said: set[str] = set()

    def note(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._bars.console.print(Text(for_terminal(text), "dim"), soft_wrap=True)

    def progress(self, activity: str, done: int, total: int) -> None:
        if done == total:
            self._open.pop(activity, None)
        else:
            began = self._open[activity].began if done and activity in self._open else monotonic()
            self._open[activity] = _Activity(activity, began, done, total)

    def show_until(self, finished: Event) -> None:
        whole = _Activity("Working", monotonic())
        next_line = whole.began + _FIRST_LINE_SECONDS
        while not finished.wait(_TICK_SECONDS):
            now = monotonic()
            lasting = [
                each for each in self._open.copy().values() if now - each.began > _QUIET_SECONDS
            ]
            if not self._bars.disable:
                self._draw(lasting or [whole] * (now - whole.began > _FIRST_LINE_SECONDS))
            elif now > next_line and (lasting or now > whole.began + _LINE_SECONDS):
                # The outermost count says most about the time left.
                shown = next((each for each in lasting if each.done), [whole, *lasting][-1])
                print(for_terminal(f"{shown.name}: {shown.state()}"), file=sys.stderr, flush=True)
                next_line = now + _LINE_SECONDS

    def _draw(self, activities: list[_Activity]) -> None:
        for name in self._shown.keys() - {each.name for each in activities}:
            self._bars.remove_task(self._shown.pop(name))
        for each in activities:
            total = each.total if each.total > 1 else None  # None makes the bar pulse
            if each.name not in self._shown:
                self._shown[each.name] = self._bars.add_task(
                    for_terminal(each.name), total=total, state=""
                )
            self._bars.update(
                self._shown[each.name], total=total, completed=each.done, state=each.state()
            )
        self._bars.refresh()


@contextmanager
def watching() -> Iterator[None]:
    """Show feedback. Plugins can neither print into the results nor set the exit status."""
    console = Console(file=sys.stderr)
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[state]}", markup=False),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
        auto_refresh=False,
    )
    watcher, finished = _Watcher(bars), Event()
    showing = Thread(target=watcher.show_until, args=[finished], daemon=True)
    with (
        bars if console.is_terminal else nullcontext(),
        listening(watcher),
        redirect_stdout(sys.stderr),
    ):
        showing.start()
        try:
            yield
        except SystemExit as error:
            raise ContractError(
                f"A plugin called sys.exit({error.code!r}) before the work was done."
            ) from error
        finally:
            finished.set()
            showing.join()
