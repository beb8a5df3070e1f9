"""Type aliases for arrays, and for parameters with a checked range."""

from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
"""Any NumPy array."""
Rows: TypeAlias = NDArray[np.intp]
"""An array of row positions."""
Matrix: TypeAlias = Any
"""Rows of features, as a float64 array or a SciPy CSR array."""

Task: TypeAlias = Literal["classification", "regression"]
"""``classification`` or ``regression``."""
Kind: TypeAlias = Literal["table", "features"]
"""``table`` if each column has its own unit, or ``features`` if all share one scale."""
Scale: TypeAlias = Literal["auto", "none", "standard", "global"]

Positive: TypeAlias = Annotated[float, Meta(gt=0)]
"""The type of a parameter that must be above 0."""
NonNegative: TypeAlias = Annotated[float, Meta(ge=0)]
"""The type of a parameter that must be 0 or more."""
Fraction: TypeAlias = Annotated[float, Meta(gt=0, lt=1)]
"""The type of a parameter that must be above 0 and below 1."""
Count: TypeAlias = Annotated[int, Meta(ge=1)]
"""The type of a parameter that must be a whole number, 1 or more."""
