"""Writes files on a background thread, so that no frame blocks on disk I/O."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import IntEnum, auto
from threading import Lock

from game.storage.save_directory import SaveDirectory

WriteJob = Callable[[], None]


class WriteOrder(IntEnum):
    """Job order. A run's replay, record and history are written before the save that marks it as ended."""

    REPLAY = auto()
    RECORDS = auto()
    SAVE_DATA = auto()
    RUN = auto()


class BackgroundWriter:
    """Runs write jobs. A job replaces any pending job for the same file, so the queue stays bounded."""

    def __init__(self, directory: SaveDirectory) -> None:
        self._directory = directory
        self._executor = ThreadPoolExecutor(1, "saving")
        self._lock = Lock()
        self._pending_jobs: dict[tuple[WriteOrder, str], WriteJob] = {}
        self._batch_futures: list[Future[None]] = []
        self._is_failing = False
        self.batch_error: OSError | None = None
        """The error of an earlier job in the current batch, for later jobs to read."""

    def enqueue_job(self, order: WriteOrder, job: WriteJob, name: str = "") -> None:
        if self._directory.is_writable:
            with self._lock:
                self._pending_jobs[order, name] = job
            self._submit_batch()

    def flush(self) -> None:
        """Block until every pending job has been attempted, including jobs that failed earlier."""
        if self._directory.is_writable:
            self._submit_batch()
        while self._batch_futures:
            self._batch_futures.pop(0).result()

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self._executor.shutdown()

    def _submit_batch(self) -> None:
        while self._batch_futures and self._batch_futures[0].done():
            # Re-raise a job's unexpected exception on the main thread, so that saving cannot stop silently.
            self._batch_futures.pop(0).result()
        self._batch_futures.append(self._executor.submit(self._run_pending_jobs))

    def _run_pending_jobs(self) -> None:
        with self._lock:
            jobs, self._pending_jobs = self._pending_jobs, {}
        failed_jobs, self.batch_error = {}, None
        for key in sorted(jobs):
            try:
                jobs[key]()
            except OSError as error:
                failed_jobs[key], self.batch_error = jobs[key], error
        with self._lock:
            self._pending_jobs = failed_jobs | self._pending_jobs
        if self.batch_error and not self._is_failing:
            self._directory.report_write_error(self.batch_error)
        self._is_failing = self.batch_error is not None
