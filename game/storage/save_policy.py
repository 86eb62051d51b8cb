"""Selects the state to save in each phase, and the state to resume from."""

from contextlib import suppress
from dataclasses import dataclass, replace

from game.campaign.notices import Notice
from game.campaign.persistence.adaptation import build_restart_notice
from game.campaign.persistence.archive import decompress_prefix
from game.campaign.persistence.migrations import STOCK_CONTENT_FINGERPRINT
from game.campaign.state import BATTLE_PHASES, Run
from game.content.catalog import Catalog
from game.content.fingerprint import fingerprint_modifications
from game.core.schema import parse_json
from game.storage.battle_save import decode_tick_snapshot, encode_tick_snapshot
from game.storage.run_format import SavedRun, create_saved_run, restore_saved_run
from game.storage.slots import RunSave


@dataclass(frozen=True, slots=True)
class ResumedRun:
    run: Run
    replay: bytes
    """The replay saved with this state, or empty bytes."""


def build_persistent_save(
    run: Run, run_id: str, replay: bytes, previous_save: RunSave | None, catalog: Catalog
) -> RunSave:
    """Return the save for `run`. During a battle this is the wave's start, taken from `previous_save`."""
    saved_run, replay = _choose_restart_point(run, replay, previous_save)
    return RunSave(
        run_id, saved_run, fingerprint_modifications(catalog), {"replay": replay} if replay else {}
    )


def attach_tick_snapshot(save: RunSave, run: Run, catalog: Catalog, replay: bytes) -> RunSave:
    if run.phase not in BATTLE_PHASES:
        return save
    attachments = dict(save.attachments)
    attachments["tick"], attachments["tick_replay"] = encode_tick_snapshot(run, catalog), replay
    return replace(save, attachments=attachments)


def resume_run(save: RunSave, catalog: Catalog) -> tuple[ResumedRun, list[Notice]]:
    tick_snapshot = save.attachments.get("tick")
    if tick_snapshot and (
        decoded_tick := decode_tick_snapshot(
            tick_snapshot, catalog, is_stock_content=_was_modified(save) is False
        )
    ):
        run, notices = decoded_tick
        return ResumedRun(
            run, save.attachments.get("tick_replay") or save.attachments.get("replay", b"")
        ), notices
    run, notices = restore_saved_run(save.saved_run, catalog)
    if tick_snapshot is not None:
        notices.append(build_restart_notice(run))
    return ResumedRun(run, save.attachments.get("replay", b"")), notices


def have_modifications_changed(save: RunSave, catalog: Catalog) -> bool:
    """Return whether mods or edits have changed the rule content since `save`. Updates are ignored."""
    modifications = fingerprint_modifications(catalog)
    if save.modifications_fingerprint is not None:
        return save.modifications_fingerprint != modifications
    return _was_modified(save) not in (None, bool(modifications))


def _was_modified(save: RunSave) -> bool | None:
    """Return whether `save` used modified content, or None if unknown.

    A version 1 save records this only in the first line of its replay.
    """
    if save.modifications_fingerprint is not None:
        return bool(save.modifications_fingerprint)
    with suppress(ValueError, LookupError, OSError, EOFError):
        header = parse_json(decompress_prefix(save.attachments["replay"], 1000).partition(b"\n")[0])
        return bool(header["content"] != STOCK_CONTENT_FINGERPRINT)
    return None


def _choose_restart_point(run: Run, replay: bytes, previous_save: RunSave | None) -> tuple[SavedRun, bytes]:
    if run.phase not in BATTLE_PHASES:
        return create_saved_run(run), replay
    wave_start = previous_save and previous_save.saved_run.run
    if not (
        previous_save
        and wave_start
        and (wave_start.wave, wave_start.retry_count) == (run.wave, run.retry_count)
        and wave_start.phase in ("shop", "wave")
    ):
        # No wave start is saved, so restart from this state. `Run.collected_rewards` prevents duplicate
        # rewards.
        return create_saved_run(run), b""
    if run.phase == "intro" and run.phase_ticks == 0:
        # Rewind `drop_rng`: starting the wave distributed its loot, and loading will distribute it again.
        return SavedRun(replace(create_saved_run(run).run, drop_rng=wave_start.drop_rng)), replay
    # Keep the assisted flag, so that a crash cannot undo console use.
    wave_start = replace(wave_start, is_assisted=run.is_assisted, unassisted_progress=run.unassisted_progress)
    return SavedRun(wave_start), previous_save.attachments.get("replay", b"")
