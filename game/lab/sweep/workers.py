"""Runs trials in local processes or on a cluster, and yields each as it completes."""

import signal
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from importlib import import_module
from multiprocessing import get_context

from game.core.errors import UserError
from game.lab.sweep.trials import Trial, TrialResult

MAX_ATTEMPTS = 3
"""A trial is reported as failed after it has crashed this many workers."""
CONNECT_TIMEOUT_SECONDS = 10

TrialFunction = Callable[[Trial], TrialResult]
TrialCompletion = tuple[Trial, TrialResult | BaseException]


def run_on_local_cores(
    trial_function: TrialFunction, trials: Sequence[Trial], worker_count: int
) -> Iterator[TrialCompletion]:
    """Run `trials` in up to `worker_count` processes.

    Each worker has its own pool, because a crash breaks the whole pool without identifying the trial.
    """
    pending_trials, crash_counts = deque(trials), Counter[Trial]()
    idle_pools: list[ProcessPoolExecutor] = []
    running_trials: dict[Future[TrialResult], tuple[Trial, ProcessPoolExecutor]] = {}
    try:
        while pending_trials or running_trials:
            while pending_trials and len(running_trials) < worker_count:
                pool = idle_pools.pop() if idle_pools else _create_worker()
                try:
                    future = pool.submit(trial_function, pending_trials[0])
                except BrokenProcessPool:
                    pool.shutdown()
                else:
                    running_trials[future] = pending_trials.popleft(), pool
            for future in wait(running_trials, return_when=FIRST_COMPLETED).done:
                trial, pool = running_trials.pop(future)
                idle_pools.append(pool)
                crash_counts[trial] += (has_crashed := isinstance(future.exception(), BrokenProcessPool))
                if has_crashed and crash_counts[trial] < MAX_ATTEMPTS:
                    pending_trials.appendleft(trial)
                else:
                    yield trial, future.exception() or future.result()
    finally:
        for pool in (*idle_pools, *(pool for _, pool in running_trials.values())):
            pool.shutdown(cancel_futures=True)


def run_on_cluster(
    trial_function: TrialFunction, trials: Sequence[Trial], scheduler: str
) -> Iterator[TrialCompletion]:
    """Run `trials` on the dask `scheduler`, which reassigns the trials of crashed workers."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise UserError("--scheduler needs dask: pip install 'modular-tactical-potato[cluster]'") from None
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a dask scheduler at {scheduler}: {error}") from None
    with client:
        futures = {client.submit(trial_function, trial, pure=False): trial for trial in trials}
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.cancelled():
                raise UserError("the cluster went away: run the same command again to go on")
            yield futures[future], future.exception() or future.result()


def _create_worker() -> ProcessPoolExecutor:
    # With the default SIGINT handler, Ctrl-C terminates a worker immediately and without a traceback.
    return ProcessPoolExecutor(1, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_DFL))
