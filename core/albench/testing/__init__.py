"""Contract checks for selectors, evaluators and data sets. The built-ins pass the same ones."""

from albench.testing.harness import CheckFailed, make_pool
from albench.testing.suite import Check, check, checks_for, parametrize_with_checks

__all__ = ["Check", "CheckFailed", "check", "checks_for", "make_pool", "parametrize_with_checks"]
