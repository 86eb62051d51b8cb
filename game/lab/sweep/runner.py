"""Runs a sweep of bot trials. Each result is appended to a journal, so a sweep can be resumed."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from game.campaign.rules_version import RULES_VERSION
from game.content.catalog import Catalog
from game.content.fingerprint import compute_fingerprint
from game.core.errors import UserError
from game.core.schema import deserialize, get_stored_fields
from game.lab.sweep.trials import Trial, TrialResult, run_trial
from game.lab.sweep.workers import TrialCompletion, TrialFunction

JOURNAL_FILE_NAME = "results.jsonl"

TrialExecutor = Callable[[TrialFunction, Sequence[Trial]], Iterator[TrialCompletion]]


class Sweep:
    def __init__(
        self, catalog: Catalog, mods: Sequence[Path], trials: Sequence[Trial], output_directory: Path
    ) -> None:
        self.trials, self._journal_path, self._content_fingerprint = (
            trials,
            output_directory / JOURNAL_FILE_NAME,
            compute_fingerprint(catalog),
        )
        self._run_trial = partial(run_trial, tuple(mod.resolve() for mod in mods), self._content_fingerprint)
        self.failures: dict[Trial, BaseException] = {}
        self._results_by_trial = {result.trial: result for result in self._read_journal()}

    @property
    def results(self) -> list[TrialResult]:
        """The completed results, in the order of `trials`."""
        return [self._results_by_trial[trial] for trial in self.trials if trial in self._results_by_trial]

    def run(self, executor: TrialExecutor, on_progress: Callable[[], None] = lambda: None) -> None:
        """Run the trials missing from the journal. A crashed trial is added to `failures`, not journaled."""
        if not (pending_trials := [trial for trial in self.trials if trial not in self._results_by_trial]):
            return
        for trial, result in executor(self._run_trial, pending_trials):
            if isinstance(result, UserError):
                raise result
            if isinstance(result, BaseException):
                self.failures[trial] = result
            else:
                self._results_by_trial[trial] = result
                self._append_journal_line(json.dumps(_serialize_value(result)).encode())
            on_progress()

    def _read_journal(self) -> Iterator[TrialResult]:
        header = json.dumps({"content": self._content_fingerprint, "rules_version": RULES_VERSION}).encode()
        try:
            lines = self._journal_path.read_bytes().splitlines() if self._journal_path.exists() else []
        except OSError as error:
            raise UserError(f"cannot read {self._journal_path}: {error.strerror}") from None
        if not lines:
            self._append_journal_line(header)
        elif lines[0] != header:
            raise UserError(
                f"{self._journal_path.parent} holds results of other content or rules: choose another --out"
            )
        for line in lines[1:]:
            # Skip a line truncated by a crash; its trial runs again.
            with suppress(ValueError):
                yield deserialize(TrialResult, json.loads(line))

    def _append_journal_line(self, line: bytes) -> None:
        try:
            self._journal_path.parent.mkdir(parents=True, exist_ok=True)
            with self._journal_path.open("ab") as journal:
                # A leading newline separates this line from a truncated previous line.
                journal.write(b"\n" + line if journal.tell() else line)
        except OSError as error:
            raise UserError(f"cannot write {self._journal_path}: {error.strerror}") from None


def _serialize_value(value: Any) -> Any:
    """Convert named tuples to dicts. pydantic would write them as lists that depend on field order."""
    if not isinstance(value, tuple):
        return value
    items = list(map(_serialize_value, value))
    if not hasattr(value, "_fields"):
        return items
    return {field.key: item for field, item in zip(get_stored_fields(type(value)), items, strict=True)}
