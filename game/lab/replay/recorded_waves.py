"""Lists a replay's waves. Their start states, builds and metrics do not depend on its rules or content."""

from dataclasses import dataclass
from typing import Literal

from game.campaign.commands import StartWave
from game.campaign.counters import count_cleared_waves
from game.campaign.persistence.archive import reject_corrupt_data
from game.campaign.persistence.snapshot_file import LoadedGame, restore_adapted_game
from game.campaign.state import BATTLE_PHASES, Run
from game.content.catalog import Catalog
from game.core.schema import JsonObject, deserialize
from game.lab.replay.replay_file import Replay, SegmentEntry

type WaveOutcome = Literal["cleared", "died", "unfinished"]


@dataclass(frozen=True, slots=True)
class WaveResult:
    outcome: WaveOutcome
    kill_count: int
    damage: float
    gold: int
    damage_by_card: dict[str, float]


@dataclass(frozen=True, slots=True)
class RecordedWave:
    """One attempt at a wave."""

    start_run: Run
    """The run on leaving the shop, without a battle. It may reference content that is not installed."""
    duration_ticks: int
    result: WaveResult | None
    """None for the last wave of a version 1 replay, which does not store its end."""
    segment: SegmentEntry

    def load(self, catalog: Catalog) -> LoadedGame:
        """Return an unranked game at the start of this wave, under the present rules and `catalog`."""
        keyframe = self.segment.decode_segment().keyframe or {}
        # A mid-wave keyframe is rewound to the preceding shop, as in a retry.
        loaded_game = restore_adapted_game(
            keyframe | {"phase": "shop", "battle": None}, None, catalog, "replay"
        )
        loaded_game.game.run.is_assisted = True
        loaded_game.game.apply(StartWave())
        return loaded_game


def list_recorded_waves(replay: Replay) -> list[RecordedWave]:
    """Return the waves of `replay` in play order. Raises `UserError` for a corrupt keyframe."""
    starts: list[tuple[SegmentEntry, Run]] = []
    with reject_corrupt_data("replay"):
        for entry in replay.segments:
            # A recording that began in mid-wave has no keyframe at that wave's start.
            if entry.starts_wave or (entry.has_keyframe and not starts):
                run = _parse_run(entry.decode_segment().keyframe or {})
                if entry.starts_wave or run.phase in BATTLE_PHASES:
                    starts.append((entry, run))
        final_run = _parse_run(replay.footer.final_run) if replay.footer.final_run else None
    tick_flags = b"".join(entry.tick_flags for entry in replay.segments)
    ends = [*((entry.first_step, run) for entry, run in starts[1:]), (len(tick_flags), final_run)]
    return [
        RecordedWave(
            start_run=start,
            duration_ticks=tick_flags.count(1, entry.first_step, end_step),
            result=_compute_result(start, end) if end else None,
            segment=entry,
        )
        for (entry, start), (end_step, end) in zip(starts, ends, strict=False)
    ]


def _parse_run(keyframe: JsonObject) -> Run:
    run: Run = deserialize(Run, keyframe | {"battle": None, "history": []})
    return run


def _compute_result(start_run: Run, end_run: Run) -> WaveResult:
    start_statistics, end_statistics = start_run.statistics, end_run.statistics
    outcome: WaveOutcome = "unfinished"
    if count_cleared_waves(end_run) >= start_run.wave:
        outcome = "cleared"
    elif end_run.phase == "died" or end_run.retry_count > start_run.retry_count:
        outcome = "died"
    damage_by_card = {
        name: damage - start_statistics.damage_by_card.get(name, 0)
        for name, damage in end_statistics.damage_by_card.items()
    }
    return WaveResult(
        outcome,
        end_statistics.kill_count - start_statistics.kill_count,
        end_statistics.damage - start_statistics.damage,
        end_statistics.gold - start_statistics.gold,
        {name: damage for name, damage in damage_by_card.items() if damage > 0},
    )
