import io
import sys
import time

import pytest

import albench
from albench.cli import watching as module
from albench.feedback import busy
from support import wait_until


@pytest.fixture(params=["log", "terminal"])
def shown(request, monkeypatch):
    """Returns a function that waits until standard error holds some words."""

    class Stream(io.StringIO):
        def isatty(self):
            return request.param == "terminal"

    for name in ("_TICK", "_QUIET", "_FIRST_LINE", "_LINE"):
        monkeypatch.setattr(module, f"{name}_SECONDS", 0.01)
    monkeypatch.setenv("TERM", "xterm")
    stream = Stream()

    def start():
        monkeypatch.setattr(sys, "stderr", stream)
        return lambda words: wait_until(lambda: words in stream.getvalue())

    return start


def test_one_long_step_is_not_silent(shown):
    wait_for = shown()
    with module.watching():
        wait_for("Working")
        with busy("Reading big.csv"):
            wait_for("Reading big.csv")
            wait_for("s so far")


def test_steps_are_counted_even_while_one_of_them_lasts(shown):
    wait_for = shown()
    with module.watching():
        for step in albench.track(range(3), "Counting"):
            with busy("Training"):
                time.sleep(0.02)
                if step == 2:
                    wait_for("2/3, about")
