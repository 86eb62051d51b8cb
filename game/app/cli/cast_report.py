"""Formats the output of `potato cast`: a wand's casts as JSON values or as a text tree."""

from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from game.content.catalog import Catalog
from game.content.records.conditions import DEFAULT_SENSOR_VALUES
from game.content.records.stats import compute_stats
from game.core.clock import TICK_SECONDS
from game.core.errors import UserError
from game.core.number_format import format_decimal
from game.core.random import RandomStream
from game.wands.casting import CastContext, CastOutcome, WandMemory, cast_program, compute_op_budget
from game.wands.compiler import compile_deck
from game.wands.deck import parse_deck
from game.wands.shots import Shot, Volley


def explain_batch(
    catalog: Catalog, core_id: str, batch_file: TextIO, cast_count: int, health_percent: float
) -> Iterator[dict[str, Any]]:
    """Yield a JSON report for each non-blank line of `batch_file`."""
    catalog.cores.index(core_id)
    try:
        lines = batch_file.readlines()
    except UnicodeDecodeError:
        raise UserError(f"{batch_file.name}: not UTF-8 text: save it again as UTF-8") from None
    for line_number, line in enumerate(lines, start=1):
        try:
            if card_tokens := line.split():
                yield CastReport(catalog, core_id, card_tokens, cast_count, health_percent).to_json()
        except UserError as error:
            raise UserError(f"{batch_file.name}, line {line_number}: {error}") from None


class CastReport:
    """The results of casting a deck with default stats. The two routines of a dual core alternate."""

    def __init__(
        self,
        catalog: Catalog,
        core_id: str,
        card_tokens: Sequence[str],
        cast_count: int,
        health_percent: float,
    ) -> None:
        self._catalog, self._card_tokens = catalog, card_tokens
        self._stats = compute_stats(catalog.stats)
        self._program = compile_deck(catalog, parse_deck(catalog, core_id, card_tokens))
        caster, memory, rng = CastContext(catalog, self._stats), WandMemory(), RandomStream("cast")
        self._casts = [
            cast_program(
                caster._replace(
                    sensors={
                        **DEFAULT_SENSOR_VALUES,
                        "hp_percent": health_percent,
                        "chance": 100 * rng.next_float(),
                    }
                ),
                self._program,
                memory,
                routine_index,
            )
            for _ in range(cast_count)
            for routine_index in range(len(self._program.routines))
        ]

    def to_json(self) -> dict[str, Any]:
        casts = [
            {
                "ops": cast.op_count,
                "overheated": cast.is_overheated,
                "shots": self._serialize_shots(cast.shots),
            }
            for cast in self._casts
        ]
        return {"inert": list(self._program.inert_slots), "casts": casts}

    def format_lines(self) -> Iterator[str]:
        for slot, reason in self._program.inert_slots.items():
            yield f"Slot {slot} ({self._card_tokens[slot]}): {self._catalog.text(f'INERT_{reason.upper()}')}"
        for slot, hint in self._program.hints.items():
            yield f"Slot {slot} ({self._card_tokens[slot]}): {self._catalog.text(f'HINT_{hint.upper()}')}"
        for cast_number, cast in enumerate(self._casts, start=1):
            yield f"Cast {cast_number}: {self._format_heading(cast)}"
            yield from self._format_shot_tree(cast.shots, "  ") if cast.shots else ["  nothing"]

    def _format_heading(self, cast: CastOutcome) -> str:
        budget, overheat_suffix = (
            compute_op_budget(self._stats, self._program.core),
            ", overheated" if cast.is_overheated else "",
        )
        return (
            f"{cast.op_count} of {budget} ops{overheat_suffix}, "
            f"next in {cast.delay_ticks * TICK_SECONDS:.2f} s"
        )

    def _serialize_shots(self, volley: Volley) -> list[dict[str, Any]]:
        shots = []
        for shot in volley:
            card, element, statuses = self._get_shot_ids(shot)
            entry: dict[str, Any] = {
                "card": card,
                "damage": shot.damage,
                "element": element,
                "statuses": statuses,
            }
            if shot.projectile_count > 1:
                entry["count"] = shot.projectile_count
            if shot.payload:
                entry[f"on_{shot.trigger}"] = self._serialize_shots(shot.payload)
            shots.append(entry)
        return shots

    def _format_shot_tree(self, volley: Volley, indent: str) -> Iterator[str]:
        for shot in volley:
            count_prefix = f"{shot.projectile_count} x " if shot.projectile_count > 1 else ""
            card, element, statuses = self._get_shot_ids(shot)
            status_suffix = f", applies {' and '.join(statuses)}" if statuses else ""
            yield (
                f"{indent}{count_prefix}{card}, {format_decimal(shot.damage)} "
                f"damage, {element}{status_suffix}"
            )
            if shot.payload:
                yield f"{indent}  on_{shot.trigger}:"
                yield from self._format_shot_tree(shot.payload, indent + "    ")

    def _get_shot_ids(self, shot: Shot) -> tuple[str, str, list[str]]:
        """Return the card id, the element id and the status ids of `shot`."""
        catalog = self._catalog
        statuses = [status.id for bit, status in enumerate(catalog.statuses) if shot.statuses >> bit & 1]
        return catalog.cards.records[shot.card].id, catalog.elements.records[shot.element].id, statuses
