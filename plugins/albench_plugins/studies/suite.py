"""The standard suite: every distinct classification set, with fixed budgets.

Each curve has eight small budgets in steps of five labels, or half the classes, and four large
ones up to 200 labels or three quarters of the pool. ``wdbc`` is left out as a copy of
``breast-cancer``.
"""

SMALL_BUDGETS = 8
EVALUATORS = ("logistic", "rbf-svm")
REPEATS = 20


def _budgets(step: int, last: int) -> list[int]:
    small = [step * k for k in range(1, SMALL_BUDGETS + 1)]
    return small + [small[-1] + (last - small[-1]) * k // 4 for k in range(1, 5)]


DEVELOPMENT = {
    "yale": _budgets(8, 84),
    "orl": _budgets(20, 200),
    "coil20": _budgets(10, 200),
    "digits": _budgets(5, 200),
    "wine": _budgets(5, 92),
    "iris": _budgets(5, 76),
    "breast-cancer": _budgets(5, 200),
    "heart": _budgets(5, 140),
    "ionosphere": _budgets(5, 184),
    "parkinsons": _budgets(5, 100),
    "pima": _budgets(5, 200),
    "sonar": _budgets(5, 108),
    "moons": _budgets(5, 200),
    "circles": _budgets(5, 200),
    "gaussians": _budgets(5, 156),
    "blobs": _budgets(5, 200),
}
"""Sets on which defaults and ``auto`` may be tuned."""

HELD_OUT = {
    "pcmac": _budgets(5, 200),
    "relathe": _budgets(5, 200),
    "glass": _budgets(5, 112),
    "seeds": _budgets(5, 108),
    "thyroid": _budgets(5, 112),
    "tictactoe": _budgets(5, 200),
    "banana": _budgets(5, 200),
    "checkerboard": _budgets(5, 200),
}
"""Sets on which nothing is tuned."""
