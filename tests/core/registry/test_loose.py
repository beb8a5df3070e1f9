"""Plugin files that are not installed, and their helpers."""

import pickle
import shutil
import sys

import numpy as np
import pytest

import albench
from albench.registry.importing import import_object
from albench.registry.pickling import dumps, dumps_with_code
from support import shell, write

WAYS = {
    "at the top": ("import utils", "pass", "utils.py"),
    "in a function": ("", "import utils", "utils.py"),
    "by name": ("import importlib", "utils = importlib.import_module('utils')", "utils.py"),
    "through a helper": ("", "from between import utils", "utils.py"),
    "relatively": ("from . import utils", "pass", "utils.py"),
    "from a package": ("import gear.deep", "utils = gear.deep", "gear/deep/__init__.py"),
    "from a plain folder": ("", "import gear.utils as utils", "gear/utils.py"),
}


def two_ideas(top, inside, helper):
    for folder, start in (("old", 1), ("new", 3)):
        body = f"def f(pool, n):\n    {inside}\n    return pool.candidates[utils.START :][:n]\n"
        write(f"{folder}/idea.py", f"{top}\n{body}")
        write(f"{folder}/between.py", "import utils")
        write(f"{folder}/{helper}", f"START = {start}")


def pick(spec):
    return albench.select(np.eye(6), 1, spec).item()


@pytest.mark.parametrize("way", WAYS)
def test_each_file_gets_its_own_helper_and_sees_it_edited(way):
    two_ideas(*WAYS[way])
    assert [pick(f"{folder}/idea.py:f") for folder in ("old", "new", "old")] == [1, 3, 1]
    write(f"old/{WAYS[way][2]}", "START = 2")
    assert pick("old/idea.py:f") == 2


def test_each_file_gets_the_helper_that_it_puts_on_the_path(monkeypatch):
    monkeypatch.delitem(sys.modules, "utils", raising=False)
    top = "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).parent / 'lib'))"
    two_ideas(top, "import utils", "lib/utils.py")
    assert [pick(f"{folder}/idea.py:f") for folder in ("old", "new", "old")] == [1, 3, 1]
    sys.modules.pop("utils")


def test_a_worker_without_the_files_runs_them_as_they_were_read():
    two_ideas(*WAYS["through a helper"])
    functions = [import_object(f"{folder}/idea.py:f") for folder in ("old", "new")]
    shutil.rmtree("old")
    write("new/utils.py", "START = 5")
    worker = (
        "import pickle, sys, types; pool = types.SimpleNamespace(candidates=range(9));"
        "print([f(pool, 1)[0] for f in pickle.loads(bytes.fromhex(input()))])"
    )
    done = shell(sys.executable, "-c", worker, input=dumps_with_code(functions).hex())
    assert done.stdout.strip() == "[1, 3]"


def test_a_file_may_start_processes_as_windows_and_macos_do():
    write(
        "a.b/my idea.v2.py",
        """
        import multiprocessing

        def start(_):
            import utils
            return utils.START

        def f(pool, n):
            with multiprocessing.get_context("spawn").Pool(1) as workers:
                return workers.map_async(start, [0]).get(100)
    """,
    )
    write("a.b/utils.py", "START = 4")
    assert pick("a.b/my idea.v2.py:f") == 4


def test_what_is_installed_goes_before_a_file_of_its_name():
    for name in ("random", "sklearn", "albench"):
        write(f"{name}.py", "raise RuntimeError")
    write("idea.py", "import albench, random, sklearn\ndef f(pool, n):\n    return [2]\n")
    assert pick("idea.py:f") == 2


def test_a_file_may_unpickle_its_helpers_objects():
    write("saved_net.py", "class Net:\n    row = 3")
    write(
        "idea.py",
        """
        import pickle
        def f(pool, n):
            return [pickle.loads(b"csaved_net\\nNet\\n.").row]
    """,
    )
    assert pick("idea.py:f") == 3


def test_a_range_in_an_annotation_reaches_a_worker(cli):
    def from_a_notebook(pool, n, k: albench.Count = 3): ...

    assert pickle.loads(dumps(from_a_notebook)).__annotations__ == {"k": albench.Count}
    write(
        "idea.py",
        """
        from dataclasses import dataclass
        import albench

        @dataclass
        class S(albench.Selector):
            k: albench.Count = 3

            def select(self, pool, n):
                return pool.candidates[self.k :][:n]
    """,
    )
    cli("compare -d iris -s idea.py:S --budgets 9 --repeats 1 --jobs 1")
