"""Benchmark active learning: which rows should you pay to label?

The public names are listed in ``__init__.pyi``. Each is imported on first use, so that
``albench --help`` does not wait for scikit-learn.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
