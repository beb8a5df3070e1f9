"""Type aliases for arrays, and for parameters with a checked range."""

from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Rows: TypeAlias = NDArray[np.intp]
"""Row positions."""
Matrix: TypeAlias = Any
"""One sample a row: a float64 array, or a SciPy CSR array."""

Task: TypeAlias = Literal["classification", "regression"]
Kind: TypeAlias = Literal["table", "features"]
Scale: TypeAlias = Literal["auto", "none", "standard", "global"]

Positive: TypeAlias = Annotated[float, Meta(gt=0)]
NonNegative: TypeAlias = Annotated[float, Meta(ge=0)]
Fraction: TypeAlias = Annotated[float, Meta(gt=0, lt=1)]
Count: TypeAlias = Annotated[int, Meta(ge=1)]
