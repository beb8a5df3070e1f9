import os
import subprocess
import sys

SELECT = """
import sys, numpy, albench
albench.select(numpy.eye(9), 2, "lapgod")
print(*sys.modules)
"""
STUDY = """
import os, threadpoolctl
from albench.numerics.threads import one_thread
threads = lambda: {each["num_threads"] for each in threadpoolctl.threadpool_info()}
with one_thread():
    import sklearn.cluster
    print(threads())
print(max(threads()), os.environ["OMP_NUM_THREADS"])
"""


def printed(code, **variables):
    command, env = [sys.executable, "-c", code], os.environ | variables
    return subprocess.run(
        command, env=env, check=True, capture_output=True, text=True
    ).stdout.split()


def test_a_label_free_select_loads_no_heavy_library_that_it_does_not_use():
    heavy = {"scipy.stats", "scipy.optimize", "sklearn", "matplotlib", "numba"}
    assert not heavy & set(printed(SELECT))


def test_a_library_that_is_loaded_during_a_study_gets_its_threads_afterwards():
    assert printed(STUDY, OMP_NUM_THREADS="2") == ["{1}", "2", "2"]
