"""What a stranger does, in a clean environment outside the checkout."""

import json
import os
import sys
import zipfile
from pathlib import Path

import pytest

from support import ROOT, shell


@pytest.mark.network
@pytest.mark.skipif(os.name != "posix", reason="uses POSIX paths")
def test_from_the_wheel_to_a_plugin_in_compare():
    shell(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    (wheel,) = Path("dist").glob("albench-*-py3-none-any.whl")
    tops = {
        name.partition("/")[0]
        for name in zipfile.ZipFile(wheel).namelist()
        if "dist-info" not in name
    }
    assert tops == {"albench", "albench_plugins", "albench_datasets"}

    shell(sys.executable, "-m", "venv", "clean")
    pip, albench, tests = (
        Path("clean/bin", name).resolve() for name in ("pip", "albench", "pytest")
    )
    shell(pip, "install", wheel)
    shell(albench, "new-plugin", "my-idea")
    assert "exists already" in shell(albench, "new-plugin", "my-idea", expect=2).stderr
    shell(pip, "install", "./my-idea[test]")
    assert " passed" in shell(tests, "my-idea").stdout
    assert "No check failed" in shell(albench, "check", "my-idea").stdout
    assert (
        "my-idea"
        in shell(albench, "compare", "-d", "iris", "-s", "my-idea", "--repeats", "2").stdout
    )
    assert "my-idea takes place" in shell(albench, "rank", "my-idea", "-d", "iris").stdout
    assert f"albench @ {wheel.resolve().as_uri()}" in Path("my-idea/requirements.txt").read_text()
    assert (
        '".[cluster]"' in shell(albench, "compare", "--scheduler", "127.0.0.1:1", expect=2).stderr
    )

    if (ROOT / ".git").exists():
        shell(pip, "install", "--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}")
        listed = json.loads(shell(albench, "list", "selectors", "--json").stdout)
        assert {"lapgod", "my-idea"} <= {entry["name"] for entry in listed}
