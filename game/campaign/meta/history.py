"""Summaries of finished runs, for the history and the endless records."""

import datetime
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from game.campaign.counters import get_last_played_wave, has_won
from game.campaign.persistence.repair import fit_card, get_original_decks
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.records.record import Count, Id, StoredModel, Total
from game.core.clock import TICKS_PER_SECOND
from game.core.schema import stored_as
from game.wands.deck import Deck

Outcome = Literal["died", "cleared", "abandoned"]
RUN_ID_PATTERN = r"[0-9]{8}-[0-9]{6}-[0-9]{6}"
RunId = Annotated[str, Field(pattern=f"^{RUN_ID_PATTERN}$")]
ReplayName = Annotated[str, Field(pattern=rf"^{RUN_ID_PATTERN}\.replay$")]

TOP_CARD_COUNT = 8
MAX_RECORD_COUNT = 20
SECONDS_PER_DAY = 86_400


class RunSummary(StoredModel):
    """A finished run. It is persisted, so a new field needs a default. Its ids may no longer exist."""

    id: Annotated[RunId, stored_as("id")]
    hero: Annotated[Id, stored_as("hero")]
    difficulty: Annotated[Id, stored_as("difficulty")]
    """The lowest difficulty on which a wave was played."""
    seed: Annotated[int, stored_as("seed")]
    outcome: Annotated[Outcome, stored_as("outcome")]
    wave: Annotated[Count, stored_as("wave")]
    """The last wave played."""
    seconds: Annotated[Count, stored_as("seconds")]
    kills: Annotated[Count, stored_as("kills")]
    damage: Annotated[Total, stored_as("damage")]
    date: Annotated[datetime.date, stored_as("date")]
    decks: Annotated[tuple[Annotated[str, Field(max_length=2000)], ...], stored_as("decks")]
    """Serialized decks: each is a core id followed by card tokens."""
    top_cards: Annotated[tuple[tuple[Id, Total], ...], stored_as("top_cards")]
    """Pairs of card id and damage, in descending order of damage."""
    is_ranked: Annotated[bool, stored_as("ranked")]
    replay: Annotated[ReplayName | None, stored_as("replay")] = None

    @property
    def score(self) -> int:
        """Ranking score, ordered by `wave` first and then by fewer `seconds`."""
        return self.wave * 100_000 + SECONDS_PER_DAY - min(self.seconds, SECONDS_PER_DAY)

    def is_victory(self, catalog: Catalog) -> bool:
        """Return whether the campaign was won. Reaching an endless wave implies a win."""
        return self.outcome == "cleared" or self.wave > len(catalog.waves)

    def parse_decks(self, catalog: Catalog) -> list[Deck]:
        return fit_decks(catalog, map(Deck.deserialize, self.decks))


def fit_decks(catalog: Catalog, decks: Iterable[Deck]) -> list[Deck]:
    """Return `decks` for display, without the cores and cards that `catalog` lacks."""
    known_decks = (deck for deck in decks if deck.core in catalog.cores.indices)
    return [deck.replace_slots([fit_card(catalog, card) for card in deck.slots]) for deck in known_decks]


def create_run_id() -> str:
    """Return a UTC timestamp, so that ids sort by start time."""
    return f"{datetime.datetime.now(datetime.UTC):%Y%m%d-%H%M%S-%f}"


def summarise_run(run: Run, catalog: Catalog, run_id: str, replay_name: str | None = None) -> RunSummary:
    statistics, suspended, last_wave = run.statistics, run.suspended, get_last_played_wave(run)
    # A run abandoned before its first endless battle counts as cleared.
    is_cleared = run.phase == "cleared" or (has_won(run, catalog) and last_wave == len(catalog.waves))
    return RunSummary(
        id=run_id,
        hero=suspended.hero or run.hero,
        difficulty=suspended.lowest_difficulty or run.lowest_difficulty,
        seed=run.seed,
        outcome="died" if run.phase == "died" else "cleared" if is_cleared else "abandoned",
        wave=last_wave,
        seconds=statistics.elapsed_ticks // TICKS_PER_SECOND,
        kills=int(statistics.kill_count),
        damage=float(statistics.damage),
        date=datetime.date.today(),
        decks=tuple(deck.serialize() for deck in get_original_decks(run)),
        top_cards=tuple(
            Counter(statistics.damage_by_card | suspended.damage_by_card).most_common(TOP_CARD_COUNT)
        ),
        is_ranked=run.is_ranked,
        replay=replay_name,
    )


def insert_record(
    records: Iterable[RunSummary], summary: RunSummary, catalog: Catalog
) -> tuple[RunSummary, ...]:
    """Return `records` with `summary` inserted, if it is a ranked endless run.

    The result is sorted by descending score and has unique ids. On a tie the earlier record ranks higher.
    """
    if not summary.is_ranked or summary.wave <= len(catalog.waves):
        return tuple(records)
    entries = {record.id: record for record in (*records, summary)}
    return tuple(sorted(entries.values(), key=lambda record: -record.score)[:MAX_RECORD_COUNT])
