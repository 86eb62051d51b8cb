"""Selects the dummy's dialogue lines from the damage meter's measurements."""

from collections import Counter
from collections.abc import Iterator

from game.core.clock import seconds_to_ticks
from game.core.number_format import format_compact
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.meter import CATALYST_PREFIX, WINDOW_TICKS, DamageMeter

DISPLAY_TICKS, PERIOD_TICKS = seconds_to_ticks(4), seconds_to_ticks(9)
IDLE_THRESHOLD_TICKS = seconds_to_ticks(6)
LOW_DPS_THRESHOLD, HIGH_DPS_THRESHOLD = 40, 2000
MIN_TOPIC_DAMAGE_FRACTION = 0.25
MIN_CROWD_COUNT = 20
VARIANTS_PER_TOPIC = 2
"""The number of lines per topic: `DUMMY_BORED_1` and so on."""


class DummyDialogue:
    def __init__(self) -> None:
        self.current_line: str | None = None
        """The translated line that is being displayed, or None."""
        self._elapsed_ticks = 0
        self._topic_counts: Counter[str] = Counter()
        self._best_dps = self._previous_best_dps = 0.0

    def start_attempt(self) -> None:
        self._previous_best_dps = self._best_dps

    def update(self, meter: DamageMeter, dummies: DummyConfig) -> None:
        self._best_dps = max(self._best_dps, meter.peak_dps)
        if self._elapsed_ticks % PERIOD_TICKS == DISPLAY_TICKS or not dummies.count:
            self.current_line = None
        elif self._elapsed_ticks % PERIOD_TICKS == 0:
            # Select the least used applicable topic, to delay repetition.
            topics = self._iterate_topics(meter, dummies) if self._elapsed_ticks else iter(["hello"])
            if topic := min(topics, key=lambda topic: self._topic_counts[topic], default=None):
                key = f"DUMMY_{topic.upper()}_{self._topic_counts[topic] % VARIANTS_PER_TOPIC + 1}"
                max_hit_damage = meter.max_hit.damage if meter.max_hit else 0
                self.current_line = meter.catalog.text(
                    key, dps=format_compact(meter.peak_dps), hit=format_compact(max_hit_damage)
                )
                self._topic_counts[topic] += 1
        self._elapsed_ticks += 1

    def _iterate_topics(self, meter: DamageMeter, dummies: DummyConfig) -> Iterator[str]:
        """Yield the applicable topics in descending priority."""
        if meter.idle_ticks > IDLE_THRESHOLD_TICKS:
            yield "bored"
            return
        if meter.elapsed_ticks < WINDOW_TICKS:
            return
        if meter.peak_dps > self._previous_best_dps * 1.1 > 0:
            yield "record"
        if meter.dps > HIGH_DPS_THRESHOLD:
            yield "mighty"
        if meter.dps < LOW_DPS_THRESHOLD:
            yield "armoured" if dummies.armour or dummies.resistances else "feeble"
        procs = meter.compute_breakdown("proc")
        if any(proc.id.startswith(CATALYST_PREFIX) for proc in procs):
            yield "catalyst"
        major_source_ids = [
            entry.id
            for entry in (*procs, *meter.compute_breakdown("type"))
            if entry.fraction > MIN_TOPIC_DAMAGE_FRACTION
        ]
        yield from (
            name for name in major_source_ids if f"DUMMY_{name.upper()}_1" in meter.catalog.text.strings
        )
        if meter.max_hit and meter.max_hit.is_crit:
            yield "crit"
        if dummies.count >= MIN_CROWD_COUNT:
            yield "crowd"
