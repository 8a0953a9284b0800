import os
import socket

import numpy as np
import pytest
from distributed import LocalCluster
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from fracturebook.errors import InputError
from fracturebook.evaluation import cross_validate
from fracturebook.evaluation.cluster import cluster

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")


def test_a_cluster_gives_the_local_numbers_when_a_worker_is_killed(tmp_path):
    here, marker = os.getpid(), tmp_path / "killed"

    def kill_the_first_worker(X):
        if os.getpid() != here and not marker.exists():
            marker.touch()
            os._exit(1)
        return X

    X = np.random.default_rng(0).normal(size=(2000, 5))
    forest = RandomForestClassifier(5)
    models = {"before": forest, "killer": make_pipeline(FunctionTransformer(kill_the_first_worker), forest)}
    local = cross_validate(models, X, X[:, 0] > 0, n_jobs=1).risks
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as dask,
        cluster(dask.scheduler_address),
    ):
        remote = cross_validate(models, X, X[:, 0] > 0, keep_going=True).risks
    assert marker.exists()
    assert remote.equals(local)


def test_no_scheduler_is_one_message():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with (
            pytest.raises(InputError, match="No Dask scheduler"),
            cluster(f"tcp://127.0.0.1:{unused.getsockname()[1]}"),
        ):
            pass


def test_without_workers_the_work_stays_in_this_process():
    with cluster("", workers=False):
        assert set(Parallel(2)(delayed(os.getpid)() for _ in range(4))) == {os.getpid()}
