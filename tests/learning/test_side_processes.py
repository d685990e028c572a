import os
import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
import pytest

from geoopt_gui.api.tables import dataset_of
from geoopt_gui.i18n import set_language
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.side_processes import SideProcesses
from geoopt_gui.learning.training.design import FoldDesign
from geoopt_gui.learning.training.network_chunk import NetworkChunk
from geoopt_gui.learning.training.runs import plan_networks
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import as_job, finish

WHERE = partial(as_job, "", os.getpid)


def warm(processes):
    """Returns the side process's id, once it takes work."""
    deadline = time.monotonic() + 60
    while (pid := finish(processes.run(WHERE))) == os.getpid():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return pid


@pytest.fixture
def processes():
    processes = SideProcesses(1)
    warm(processes)
    yield processes
    processes.close()


@pytest.fixture
def fitting(made_up):
    def make(settings):
        cases = dataset_of(made_up(), "custom").cases
        plan = plan_networks(FoldDesign.of(cases, (0,), settings.validation, False), settings)
        return partial(NetworkChunk(plan, list(plan.runs), 0).fit, settings)

    return make


def test_a_side_process_gives_the_same_weights_and_every_error(processes, fitting):
    work, here, there = fitting(configure("pso-bp", trainer="bayes")), [], []
    expected = finish(work(), here.append)
    np.testing.assert_array_equal(
        finish(processes.run(work), there.append).weights, expected.weights
    )
    sent = [[it for event in events for it in event.curve.errors] for events in (here, there)]
    means = np.concatenate([curve.errors.mean(axis=0) for curve in expected.curves])
    np.testing.assert_allclose(sent, [means, means], rtol=1e-12)


def test_a_problem_comes_back_in_the_users_language(processes, fitting):
    set_language("zh_CN")
    with pytest.raises(ProblemError, match="发散") as raised:
        finish(processes.run(fitting(configure("bp", rate=1000))))
    assert raised.value.problem.code == "diverged"


def test_stopping_ends_the_process_and_another_takes_its_place(processes, fitting):
    (process,) = processes.ready
    job = processes.run(fitting(configure("pso", iterations=100_000)))
    next(job)
    job.close()
    assert process.poll() is not None
    assert warm(processes) != process.pid


def test_a_lost_process_costs_only_time(processes):
    processes.ready[0].kill()
    processes.ready[0].wait()
    assert finish(processes.run(WHERE)) == os.getpid()


@pytest.mark.filterwarnings("error")
def test_closing_while_a_process_starts_is_quiet():
    before = set(threading.enumerate())
    for delay in (0, 0.01, 0.05):
        processes = SideProcesses(1)
        assert finish(processes.run(WHERE)) == os.getpid()
        time.sleep(delay)
        processes.close()
    assert set(threading.enumerate()) <= before


def test_a_script_with_no_main_guard_runs_once_and_ends_quietly(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os, time, numpy, pandas, geoopt_gui as geo\n"
        "from geoopt_gui.learning import parallel\n"
        "parallel.WORKERS = 2\n"
        "print('started')\n"
        "table = pandas.DataFrame(numpy.random.default_rng(0).random((30, 3))).add_prefix('x')\n"
        "first = geo.fit(table, ['x2'], group=False, epochs=2)\n"
        "while not parallel.side_processes(os.getpid()).ready: time.sleep(0.02)\n"
        "print(geo.fit(table, ['x2'], group=False, epochs=2).scores.equals(first.scores))\n"
    )
    command = [sys.executable, "-W", "error", tmp_path / "script.py"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (ended.stdout.split(), ended.stderr) == (["started", "True"], "")


def test_the_users_own_site_packages_stay_out(processes):
    flag = partial(as_job, "", partial(eval, "__import__('sys').flags.no_user_site"))
    assert finish(processes.run(flag)) == 1
