"""How scores are shown."""

from dataclasses import dataclass

import numpy as np

_NAMES = {"f1_macro": "macro F1", "rmse": "RMSE", "r2": "R²"}
_FRACTIONS = ("accuracy", "f1", "precision", "recall", "roc_auc", "jaccard")


@dataclass(frozen=True)
class Units:
    name: str
    factor: float
    """100 for a fraction, which is shown in percent."""
    decimals: int

    @classmethod
    def of(cls, metric: str, typical: float = 1.0) -> "Units":
        name = _NAMES.get(metric, metric.replace("_", " "))
        if any(word in metric for word in _FRACTIONS):
            return cls(name, 100, 1)
        return cls(name, 1, max(0, 2 - int(np.floor(np.log10(abs(typical) or 1)))))

    @property
    def title(self) -> str:
        return f"{self.name} (%)" if self.factor == 100 else self.name

    def value(self, value: float) -> str:
        return f"{value * self.factor:.{self.decimals}f}"

    def change(self, value: float) -> str:
        return f"{value * self.factor:+.{self.decimals}f}"

    def amount(self, value: float) -> str:
        """As in "2.1 points of accuracy" or "0.35 in RMSE"."""
        return f"{self.value(value)} {'points of' if self.factor == 100 else 'in'} {self.name}"
