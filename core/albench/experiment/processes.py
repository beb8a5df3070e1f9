"""Starting a process, and ending it with all that it has started, whatever it is doing."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import psutil

_WATCH_SECONDS = 0.5


def start_python(call: str, module: str, **options: Any) -> Any:
    """Make a call in a new Python, which leads a process group that Ctrl-C does not reach."""
    code = f"import sys; sys.path[:] = sys.argv[1:]; import {module}; {module}.{call}"
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        options["start_new_session"] = True
    return subprocess.Popen([sys.executable, "-c", code, *sys.path], **options)


def kill_with_descendants(leader: int, known: Iterable[psutil.Process] = ()) -> None:
    """Kill a process from ``start_python``, its descendants, and those ``known`` from earlier."""
    family = set(known)
    with suppress(psutil.Error):
        family.add(first := psutil.Process(leader))
        family.update(first.children(recursive=True))
    if sys.platform != "win32":  # the group also holds those whose parents have ended
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(leader, signal.SIGKILL)
    for process in family - {psutil.Process()}:
        with suppress(psutil.Error):
            process.kill()


def start_watchdog(owner: int) -> object:
    """See that this process and its descendants end as soon as it, or its owner, has ended.

    A thread could not do it: none runs during a long C call, or after a crash.
    """
    silent = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    return start_python(f"watch({owner}, {os.getpid()})", __name__, **silent)


def watch(owner: int, worker: int) -> None:
    """What the watchdog runs."""
    descendants: set[psutil.Process] = set()
    with suppress(psutil.NoSuchProcess):
        owner_process, worker_process = psutil.Process(owner), psutil.Process(worker)
        while _is_alive(owner_process) and _is_alive(worker_process):
            # Listed while the worker lives, since nothing leads to them once it has ended.
            descendants = set(filter(psutil.Process.is_running, descendants))
            descendants.update(worker_process.children(recursive=True))
            time.sleep(_WATCH_SECONDS)
    kill_with_descendants(worker, descendants)


def _is_alive(process: psutil.Process) -> bool:
    return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
