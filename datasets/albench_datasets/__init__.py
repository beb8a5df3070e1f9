"""The built-in data sets."""

import albench
from albench_datasets import bundled, downloaded, synthetic
from albench_datasets.openml import OpenML


@albench.hookimpl
def albench_datasets() -> dict[str, type[albench.Dataset]]:
    return {**bundled.DATASETS, **synthetic.DATASETS, **downloaded.DATASETS, "openml": OpenML}
