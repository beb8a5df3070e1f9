"""The scaffold's tracking over commits. asv itself is left out: its environment takes minutes."""

import runpy
import subprocess
from pathlib import Path

import pytest

SOURCE = Path("idea/src/albench_idea/__init__.py")


@pytest.fixture(autouse=True)
def scaffold(cli):
    cli("new-plugin idea")


def test_the_timed_benchmark_reaches_a_select_that_needs_labels(monkeypatch):
    monkeypatch.setattr("logging.Logger.setLevel", lambda *_: None)
    text = Path("idea/benchmarks/selection.py").read_text()
    Path("timed.py").write_text(text.replace('"idea"', f'"{SOURCE.as_posix()}:IdeaSelector"'))
    SOURCE.write_text(SOURCE.read_text().replace("np.sort(", "1 / 0 * np.sort("))
    benchmark = runpy.run_path("timed.py")["Selection"]()
    benchmark.setup(labels := max(benchmark.params))
    with pytest.raises(Exception, match="division by zero"):
        benchmark.time_ask(labels)


@pytest.mark.parametrize(
    ("asv", "diff", "said"),
    [(0, 0, "accuracy: passed"), (1, 0, "error: FAILED"), (0, 3, "accuracy: FAILED")],
)
def test_either_finding_fails_the_comparison_of_commits(asv, diff, said, monkeypatch, capsys):
    def run(words, **_):
        if words[0] == "git":
            return subprocess.CompletedProcess(words, 0, words[-1][:3])
        return subprocess.CompletedProcess(words, {"asv": asv, "albench": diff}[words[2]])

    monkeypatch.setattr(subprocess, "run", run)
    main = runpy.run_path(str(Path("idea/compare_commits.py").resolve()))["main"]
    assert main("old", "new") == bool(asv or diff)
    assert said in capsys.readouterr().out
