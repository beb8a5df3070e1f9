import hashlib
import http.server
import threading
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from sklearn.utils import Bunch

import albench
from albench import InputError
from albench.testing import parametrize_with_checks
from albench_datasets import bundled, downloaded, synthetic
from albench_datasets.download import fetch
from support import write

CONTENT = b"+1 1:0.5\n-1 1:2\n"
DIGEST = hashlib.sha256(CONTENT).hexdigest()


@parametrize_with_checks([*bundled.DATASETS, *synthetic.DATASETS])
def test_offline_sets(check):
    check()


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.data(cls.file))
        for name, cls in downloaded.DATASETS.items()
    ],
)
def test_downloaded_sets(name):
    albench.testing.check(name)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("ALBENCH_DATA", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    served = write("served/table.txt", CONTENT.decode()).parent.resolve()
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_file_is_downloaded_once(server):
    assert fetch(f"{server}/table.txt", DIGEST).read_bytes() == CONTENT
    Path("served/table.txt").unlink()
    assert fetch(f"{server}/table.txt", DIGEST).read_bytes() == CONTENT


def test_a_wrong_download_is_dropped(server):
    with pytest.raises(InputError, match="checksum"):
        fetch(f"{server}/table.txt", "0" * 64)
    assert not list(albench.cache_folder("data").iterdir())


def test_a_failed_download_says_which_file_to_put_where(server, monkeypatch, cli):
    monkeypatch.setattr(downloaded.ORL, "source", server)
    message = cli("compare -d orl", expect=2).err
    assert f"{server}/ORL.mat" in message
    assert f"put it in {albench.cache_folder('data')}" in message


def test_a_local_copy_is_checked_and_used_in_place(server, monkeypatch):
    monkeypatch.setenv("ALBENCH_DATA", "served")
    assert fetch(f"{server}/elsewhere/table.txt", DIGEST) == Path("served/table.txt")
    assert not albench.cache_folder("data").exists()
    with pytest.raises(InputError, match="checksum"):
        fetch(f"{server}/table.txt", "0" * 64)


def test_openml_tables_are_prepared_like_any_other(monkeypatch):
    def fetch_openml(data_id, **_):
        if data_id != 61:
            raise OSError("unreachable")
        frame = pd.DataFrame(
            {"size": [k % 7 / 2 for k in range(40)], "colour": pd.Categorical([*"rg"] * 20)}
        )
        return Bunch(data=frame, target=pd.Series(pd.Categorical([*"ab"] * 20)))

    monkeypatch.setattr("sklearn.datasets.fetch_openml", fetch_openml)
    assert albench.compare("openml[id=61]", "random", budgets=[20], repeats=1).scores("random") == 1
    with pytest.raises(InputError, match="ARFF"):
        albench.compare("openml[id=1]")
