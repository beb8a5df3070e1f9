"""Face recognition in "G-Optimal Design with Laplacian Regularization" (Chen et al., 2010)."""

from typing import Any, ClassVar

from albench import Array, Bench, Chart, Figure, Reproduction, Series, Sheet
from albench_plugins.studies.paired import Findings, gain, percent

PAPER_SETTINGS = "alpha=0.01,beta=0.001,neighbors=2"
_SVM_ACTIVE = "margin[model=svm,warmup=20]"
_WITH_SVM = "SVM-active + SVM"
_SELECTORS = {
    "random": "random",
    "SVM-active + Reg": _SVM_ACTIVE,
    "AOD": "aod[beta=0.001]",
    "GOD": "god[beta=0.001]",
    "LapGOD": f"lapgod[{PAPER_SETTINGS}]",
    "LapGOD as printed": f"lapgod[{PAPER_SETTINGS},criterion=sandwich]",
    "kernel LapGOD": f"kernel-lapgod[{PAPER_SETTINGS}]",
    "auto": "auto",
}


class _Faces(Reproduction):
    repeats = 30
    dataset: ClassVar[str]
    per_person: ClassVar[int]
    budgets: ClassVar[range]
    published: ClassVar[dict[str, tuple[float, ...]]]
    """Error in percent at each budget."""
    published_means: ClassVar[tuple[float, ...]]

    def run(self, bench: Bench) -> Findings:
        errors = self._errors(bench)
        reference = errors["random"]
        rows = [
            [name, self._published_mean(name), f"{100 * error.mean():.1f}", gain(error, reference)]
            for name, error in errors.items()
        ]
        rows[0][-1] = rows[-1][-1] = ""  # random itself, and another model than random's
        header = ["method", "paper", "albench", "against random"]
        yield Sheet(f"{self.dataset}: mean error (%), {len(reference)} repeats", header, rows)

        rows = []
        for name, published in self.published.items():
            rows += [[name, *percent(errors[name].mean(axis=0))], ["  paper", *map(str, published)]]
        yield Sheet("Error (%) by number of labels", ["method", *map(str, self.budgets)], rows)
        yield Figure(f"lapgod-{self.dataset}", self._charts(errors))

    def _errors(self, bench: Bench) -> dict[str, Array]:
        setting: dict[str, Any] = {
            "datasets": self.dataset,
            "protocol": f"transductive[per_class={self.per_person}]",
            "budgets": self.budgets,
            "batch": 10,
            "scale": "none",
        }
        regression = "ridge[alpha=0.001,intercept=false]"
        results = bench.compare(
            selectors=list(_SELECTORS.values()), evaluators=regression, **setting
        )
        errors = {name: 1 - results.scores(spec) for name, spec in _SELECTORS.items()}
        with_svm = bench.compare("svm", selectors=_SVM_ACTIVE, evaluators="svm", **setting)
        return errors | {_WITH_SVM: 1 - with_svm.scores(_SVM_ACTIVE)}

    def _published_mean(self, name: str) -> str:
        return str(dict(zip(self.published, self.published_means, strict=True)).get(name, ""))

    def _charts(self, errors: dict[str, Array]) -> list[Chart]:
        colours = {name: None if name == "random" else k - 1 for k, name in enumerate(errors)}
        ours = {name: (100 * error.mean(axis=0)).tolist() for name, error in errors.items()}
        return [
            Chart(
                f"{self.dataset}: {source}",
                "labels",
                "error (%)",
                [Series(name, self.budgets, y, colour=colours[name]) for name, y in curves.items()],
                y_range=(0, 100),
            )
            for source, curves in (("the paper's table", self.published), ("albench", ours))
        ]


class LapgodYale(_Faces):
    """LapGOD paper, Table 1 and Figure 2: Yale faces."""

    dataset, per_person, budgets = "yale", 10, range(20, 81, 10)
    published_means = (42.3, 44.7, 47.5, 43.7, 36.3)
    published: ClassVar = {
        "SVM-active + Reg": (64.4, 54.7, 46.1, 38.2, 35.2, 30.2, 27.6),
        _WITH_SVM: (64.2, 57.0, 47.2, 43.4, 37.2, 33.9, 29.9),
        "AOD": (67.7, 57.8, 50.6, 45.5, 42.0, 38.1, 31.1),
        "GOD": (61.7, 52.7, 48.0, 42.3, 38.4, 32.4, 30.5),
        "LapGOD": (63.0, 46.5, 39.8, 30.6, 27.2, 24.4, 22.6),
    }


class LapgodORL(_Faces):
    """LapGOD paper, Table 2 and Figure 3: ORL (AT&T) faces."""

    dataset, per_person, budgets = "orl", 8, range(40, 121, 10)
    published_means = (41.0, 37.5, 47.9, 36.2, 28.4)
    published: ClassVar = {
        "SVM-active + Reg": (54.9, 50.1, 45.6, 42.5, 39.3, 37.2, 35.5, 32.9, 31.1),
        _WITH_SVM: (52.6, 47.2, 41.7, 38.0, 35.2, 33.4, 31.7, 29.8, 28.1),
        "AOD": (58.4, 56.8, 53.6, 49.4, 46.6, 44.9, 42.7, 40.5, 37.7),
        "GOD": (55.7, 48.2, 43.5, 38.8, 34.5, 31.6, 27.9, 23.9, 21.3),
        "LapGOD": (51.6, 44.9, 37.8, 32.3, 26.1, 20.4, 16.5, 13.9, 12.4),
    }
