"""albench's own selector."""

from albench_plugins.selectors.auto.selector import Auto

__all__ = ["Auto"]
