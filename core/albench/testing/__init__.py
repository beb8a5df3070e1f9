"""Contract checks for every kind of plugin. The built-ins pass the same ones."""

from albench.testing.cases import make_pool
from albench.testing.requirements import CheckFailed
from albench.testing.running import Check, check, checks_for, parametrize_with_checks

__all__ = ["Check", "CheckFailed", "check", "checks_for", "make_pool", "parametrize_with_checks"]
