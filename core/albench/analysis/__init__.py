"""From stored cells to statistics and verdicts. The names here are for authors of studies."""

from albench.analysis.curves import labels_saved
from albench.analysis.paired import t_test
from albench.analysis.ranks import rank

__all__ = ["labels_saved", "rank", "t_test"]
