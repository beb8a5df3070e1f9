"""The two papers' pictures of picks in the plane. Each repeat draws its points anew."""

from dataclasses import replace

import numpy as np

import albench
from albench import Array, Bench, Figure, Reproduction, Rows, Shading, Sheet
from albench import numerics as nx
from albench_plugins.studies.lapgod import PAPER_SETTINGS
from albench_plugins.studies.paired import Findings


class LapgodToy(Reproduction):
    """LapGOD paper, Figure 1: three picks on three Gaussians, over the predictive variance."""

    repeats = 30

    def run(self, bench: Bench) -> Findings:
        methods = {  # name: spec, kernel, α
            "AOD": ("aod[beta=0.001]", nx.Kernel("linear"), 0.0),
            "GOD": ("god[beta=0.001]", nx.Kernel("linear"), 0.0),
            "LapGOD": (f"lapgod[{PAPER_SETTINGS}]", nx.Kernel("linear"), 0.01),
            "LapGOD as printed": (
                f"lapgod[{PAPER_SETTINGS},criterion=sandwich]",
                nx.Kernel("linear"),
                0.01,
            ),
            "kernel LapGOD": (
                f"kernel-lapgod[{PAPER_SETTINGS},gamma=1]",
                nx.Kernel("rbf", 1),
                0.01,
            ),
            "MAED": (f"maed[{PAPER_SETTINGS},gamma=1]", nx.Kernel("rbf", 1), 0.01),
        }
        dataset, specs = "gaussians[n=3000]", {name: each[0] for name, each in methods.items()}
        results = bench.compare(
            datasets=dataset,
            selectors=list(specs.values()),
            evaluators="knn[k=1]",
            protocol="transductive[per_class=100]",
            budgets=[3],
            scale="none",
        )
        data, rows = bench.load(dataset), []
        centres = np.array([data.X[data.y == label].mean(axis=0) for label in range(3)])
        for name, spec in ({"random": "random"} | specs).items():
            picks = _picks(results, spec, dataset)
            away = np.linalg.norm(data.X[picks] - centres[data.y[picks]], axis=2).mean()
            all_three = np.mean([len(set(labels)) == 3 for labels in data.y[picks]])
            length = np.linalg.norm(data.X[picks], axis=2).mean()
            rows.append([name, f"{away:.2f}", f"{length:.2f}", f"{all_three:.0%}"])
        header = ["method", "distance to own centre", "norm", "one in each Gaussian"]
        yield Sheet("Three picks, mean over repeats; the centres have norm 1", header, rows)

        panels = {chart.title: chart for chart in results.charts("picks")}
        pool = np.hstack([[cloud.x, cloud.y] for cloud in panels["random"].series[:-1]]).T
        charts = []
        for name, (spec, kernel, alpha) in methods.items():
            chosen = data.X[_picks(results, spec, dataset)[0]]
            charts.append(
                replace(panels[spec], title=name, shading=_variance(pool, chosen, kernel, alpha))
            )
        yield Figure("lapgod-toy", charts)
        yield "In the figure, darker means a higher predictive variance after the three picks."


def _variance(pool: Array, chosen: Array, kernel: nx.Kernel, alpha: float) -> Shading:
    """φᵀP⁻¹φ on a grid."""
    axis = np.linspace(-2, 2, 81)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    landmarks, mixing = nx.nystroem(pool, kernel)
    Phi, V, at = (kernel(points, landmarks) @ mixing for points in (pool, chosen, grid))
    root = nx.penalty_root(Phi, nx.neighbor_graph(pool, 2, np.arange(len(pool))), alpha, 0.001)
    variance = np.vecdot(at, np.linalg.solve(V.T @ V + root.T @ root, at.T).T)
    return Shading(axis.tolist(), axis.tolist(), np.sqrt(variance).reshape(81, 81).tolist())


class AlnrToy(Reproduction):
    """ALNR paper, Figure 2: TED and ALNR on two circles and two moons."""

    def run(self, bench: Bench) -> Findings:
        methods = {
            "random": "random",
            "TED": "ted",
            "ALNR, paper's μ and λ": "alnr[mu=1,lam=0.5,clusters=2,lift=0]",
            "ALNR, our defaults": "alnr",
        }
        datasets = {"circles": "circles[n=4000]", "moons": "moons[n=4000,noise=0.05]"}
        results = bench.compare(
            datasets=datasets,
            selectors=list(methods.values()),
            evaluators="knn[k=1]",
            protocol="transductive[per_class=200]",
            budgets=[14],
            scale="none",
        )
        rows = [[name] for name in methods]
        for dataset, source in datasets.items():
            X = bench.load(source).X
            for row, spec in zip(rows, methods.values(), strict=True):
                nearest = [
                    nx.squared_distances(X, X[picks]).min(axis=1)
                    for picks in _picks(results, spec, dataset)
                ]
                row += [
                    f"{np.sqrt(nearest).mean():.2f}",
                    f"{100 * results.scores(spec, dataset).mean():.1f}",
                ]
        header = ["method", *(f"{name}: {what}" for name in datasets for what in ("gap", "1-NN"))]
        yield Sheet(
            "14 picks: mean gap from a point to the nearest pick, and accuracy (%)", header, rows
        )
        titles = [*methods] * len(datasets)
        panels = [
            replace(chart, title=title)
            for chart, title in zip(results.charts("picks"), titles, strict=True)
        ]
        yield Figure("alnr-toy", panels)


def _picks(results: "albench.Results", selector: str, dataset: str) -> Rows:
    """Shape (repeats, budget)."""
    picks = results.picks()
    mine = picks[(picks.selector == selector) & (picks.dataset == dataset)]
    return np.array(mine.pivot(index="repeat", columns="rank", values="row"))
