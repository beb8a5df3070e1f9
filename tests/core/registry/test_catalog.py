import json
import uuid
from pathlib import Path

import pytest

from albench.registry.catalog import Registry
from support import OUTERMOST, write


@pytest.fixture
def install(monkeypatch):
    """Lays out a distribution as an installer would."""

    def lay_out(name, code):
        module = f"plugin_{uuid.uuid4().hex}"
        write(f"site/{module}.py", code)
        info = f"site/{name.replace('-', '_')}-1.dist-info"
        write(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        write(f"{info}/entry_points.txt", f"[albench]\nselectors = {module}\n")
        monkeypatch.syspath_prepend(Path("site").resolve())

    return lay_out


def test_the_example_plugin_is_listed_and_runs(install, cli):
    install("far-out", OUTERMOST)
    (entry,) = (
        each for each in json.loads(cli("list selectors --json").out) if each["name"] == "outermost"
    )
    assert entry["origin"] == "far-out"
    assert entry["summary"] == "Rows farthest from the pool's mean first."
    assert entry["parameters"] == [{"name": "order", "type": "a number", "default": "2.0"}]
    assert (
        "outermost[order=1]"
        in cli("compare -d iris -s outermost[order=1] --repeats 2 --jobs 1").out
    )


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("def f(:", "SyntaxError"),
        (
            OUTERMOST.replace("def albench_selectors", "def albench_selector"),
            "Did you mean 'albench_selectors'",
        ),
        (OUTERMOST.replace("albench_selectors()", "albench_selectors(extra)"), "extra"),
        (OUTERMOST.replace('"outermost"', '"random"'), "albench has taken the name"),
        (OUTERMOST.replace(": Outermost}", ": 3}"), "no subclass of albench.Selector"),
        (OUTERMOST.replace('{"outermost": Outermost}', "1 / 0"), "ZeroDivisionError"),
        (OUTERMOST.replace("@albench.hookimpl", ""), "@albench.hookimpl"),
    ],
    ids=range(9),
)
def test_a_faulty_plugin_is_reported_and_costs_nothing_else(install, cli, code, cause):
    install("aaa-faulty", code)
    install("sound", OUTERMOST)
    ran = cli("list selectors --json")
    assert "aaa-faulty" in ran.err
    assert cause in ran.err
    origins = {each["name"]: each["origin"] for each in json.loads(ran.out)}
    assert (origins["random"], origins["outermost"]) == ("albench", "sound")


def test_registries_share_nothing():
    first = Registry()
    first.entries["selectors"].clear()
    assert "ted" in Registry().entries["selectors"]
    assert not first.problems


def test_metadata_is_read_again_only_when_a_package_arrives(install, monkeypatch):
    from albench.registry import catalog

    readings, read = [], catalog.entry_points
    monkeypatch.setattr(catalog, "entry_points", lambda **at: readings.append(1) or read(**at))
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    install("first", OUTERMOST)
    assert "outermost" in Registry().entries["selectors"]
    assert "later" not in Registry().entries["selectors"]
    assert len(readings) == 1
    monkeypatch.setattr(monkeypatch, "syspath_prepend", lambda _: None)  # the path stays the same
    install("second", OUTERMOST.replace('"outermost"', '"later"'))
    assert "later" in Registry().entries["selectors"]
