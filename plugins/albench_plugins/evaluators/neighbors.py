"""Nearest-neighbour models that accept fewer labels than neighbours."""

from typing import Any

from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor


class _AtMostAll:
    n_neighbors: int
    n_samples_fit_: int

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, **options: Any) -> Any:
        count = min(n_neighbors or self.n_neighbors, self.n_samples_fit_)
        return super().kneighbors(X, count, **options)  # type: ignore[misc]


class FewNeighborsClassifier(_AtMostAll, KNeighborsClassifier):  # type: ignore[misc]
    pass


class FewNeighborsRegressor(_AtMostAll, KNeighborsRegressor):  # type: ignore[misc]
    pass
