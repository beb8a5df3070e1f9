"""Active learning via neighbourhood reconstruction."""

from albench_plugins.selectors.alnr.selector import ALNR

__all__ = ["ALNR"]
