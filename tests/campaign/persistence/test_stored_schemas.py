"""Stored keys are explicit, and neither new fields nor reordered records change what a file means."""

from dataclasses import dataclass, field, is_dataclass, replace
from typing import Annotated, get_args

import numpy as np
import pytest

from game.campaign.commands import Command, StartWave
from game.campaign.meta.history import RunSummary
from game.campaign.meta.profile import Profile
from game.campaign.persistence.archive import FileHeader
from game.campaign.persistence.command_keys import COMMAND_TYPES
from game.campaign.persistence.id_tables import build_id_tables
from game.campaign.persistence.snapshot import (
    compute_digest,
    compute_pool_checksums,
    decode_run,
    encode_state,
)
from game.campaign.persistence.snapshot_file import Snapshot, dump_snapshot, load_snapshot
from game.campaign.state import Run
from game.content.fingerprint import MANIFEST_PATH, compute_fingerprint, fingerprint_modifications
from game.content.records.record import Table
from game.content.records.settings import Settings
from game.content.records.statuses import Status
from game.core.arrays import F32, I32, I64
from game.core.pool import ColumnDefault, Pool
from game.core.schema import (
    STORED_INLINE,
    InlineFieldOwner,
    build_flat_type,
    deserialize,
    get_stored_fields,
    serialize,
    stored_as,
)
from game.core.serializable import Serializable
from game.lab.replay.replay_file import ReplayFooter, ReplaySection, ReplaySegment
from game.lab.sweep.trials import TrialResult
from game.sim.shots.launching import compact_specs
from game.sim.state.shot_specs import Specs
from game.sim.state.tick_context import TickInput
from game.storage.slots import SaveSlot
from game.wands.shots import Shot
from tests.catalogs import build_shuffled_catalog
from tests.storage.saves import override_record, remove_records
from tests.support import GAME_CATALOG, create_game
from tests.test_released_files import RELEASE_DIRECTORY, describe_run

ROOT_TYPES = (
    Run,
    Shot,
    SaveSlot,
    Snapshot,
    FileHeader,
    ReplaySection,
    ReplaySegment,
    ReplayFooter,
    TrialResult,
    *get_args(Command),
)


def collect_stored_types(annotation, stored_types):
    is_class = isinstance(annotation, type)
    if is_class and issubclass(annotation, InlineFieldOwner):
        annotation = build_flat_type(annotation)
    is_pool = is_class and issubclass(annotation, Pool) and annotation is not Specs
    has_fields = is_class and (is_dataclass(annotation) or hasattr(annotation, "_fields"))
    if (
        is_pool or (has_fields and not issubclass(annotation, Serializable))
    ) and annotation not in stored_types:
        stored_types.append(annotation)
        for stored_field in get_stored_fields(annotation):
            collect_stored_types(stored_field.type, stored_types)
    for argument in get_args(annotation):
        collect_stored_types(argument, stored_types)
    return stored_types


@pytest.fixture(scope="module")
def battle_snapshot():
    """A boss battle with statuses, minions and hostile shots, in the current format."""
    return dump_snapshot(
        load_snapshot((RELEASE_DIRECTORY / "snapshots" / "tick.snapshot").read_bytes(), GAME_CATALOG).game
    )


def test_every_stored_field_has_explicit_unique_key():
    stored_types = collect_stored_types(tuple[ROOT_TYPES], [])
    keys_by_type = {
        owner: [stored_field.key for stored_field in get_stored_fields(owner)] for owner in stored_types
    }
    for model in (Settings, Profile, RunSummary):
        keys_by_type[model] = [field_info.alias for field_info in model.model_fields.values()]
    assert len(keys_by_type) > 60
    for owner, keys in keys_by_type.items():
        assert None not in keys and len(set(keys)) == len(keys), f"{owner.__name__} needs `stored_as`"


def test_every_command_has_stored_key():
    assert set(COMMAND_TYPES.values()) == set(get_args(Command))


def test_renamed_reordered_and_added_fields_read_same_values():
    @dataclass
    class Before:
        kills: Annotated[int, stored_as("kills")] = 0
        gold: Annotated[int, stored_as("gold")] = 0

    @dataclass
    class After:
        kills: Annotated[int, stored_as("gold")] = 0
        added: Annotated[list[int], stored_as("added")] = field(default_factory=lambda: [9])
        kill_count: Annotated[int, stored_as("kills")] = 0

    assert deserialize(After, serialize(Before(kills=5, gold=7))) == After(7, [9], 5)


def test_fields_grouped_inline_keep_their_stored_form():
    @dataclass
    class Before:
        kills: Annotated[int, stored_as("kills")]
        gold: Annotated[int, stored_as("gold")]
        gems: Annotated[list[int], stored_as("gems")] = field(default_factory=list)

    @dataclass
    class Wallet:
        coin_count: Annotated[int, stored_as("gold")]
        gems: Annotated[list[int], stored_as("gems")] = field(default_factory=list)

    @dataclass
    class After(InlineFieldOwner):
        wallet: Annotated[Wallet, STORED_INLINE]
        kills: Annotated[int, stored_as("kills")]

    grouped = After(Wallet(7, [1]), 5)
    assert serialize(grouped) == serialize(Before(5, 7, [1]))
    assert deserialize(After, serialize(grouped)) == grouped
    assert serialize(After(Wallet(7), 5), exclude_defaults=True) == {"gold": 7, "kills": 5}
    assert deserialize(After, {"gold": 7, "kills": 5}) == After(Wallet(7), 5)
    with pytest.raises(ValueError, match="gold\n  Field required"):
        deserialize(After, {"kills": 5})


def test_renamed_and_added_columns_keep_values_and_checksums():
    class Before(Pool):
        born: Annotated[I32, stored_as("born")]
        x: Annotated[F32, stored_as("x")]

    class After(Pool):
        position_x: Annotated[F32, stored_as("x")]
        scale: Annotated[F32, stored_as("scale"), ColumnDefault(1.5)]
        frame: Annotated[I32, stored_as("frame")]
        spawn_tick: Annotated[I32, stored_as("born")]

    class Widened(Pool):
        born: Annotated[I64, stored_as("born")]

    before = Before()
    before.add(2, born=[3, -4], x=[0.5, 6])
    after = After.deserialize(before.serialize())
    columns = after.spawn_tick, after.position_x, after.scale, after.frame
    assert np.array(columns).tolist() == [[3, -4], [0.5, 6], [1.5, 1.5], [0, 0]]
    assert list(map(bytes, after.list_checksum_buffers())) == list(map(bytes, before.list_checksum_buffers()))
    assert Widened.deserialize(before.serialize()).born.tolist() == [3, -4]


def test_added_state_field_at_default_keeps_digest():
    @dataclass(slots=True)
    class LaterRun(Run):
        relics: Annotated[list[str], stored_as("relics")] = field(default_factory=list)

    run = create_game().run
    later_run = deserialize(LaterRun, serialize(run))
    assert (compute_digest(later_run), compute_pool_checksums(later_run)) == (
        compute_digest(run),
        compute_pool_checksums(run),
    )
    later_run.relics.append("acorn")
    assert compute_digest(later_run) != compute_digest(run)


def test_added_content_field_at_default_keeps_fingerprint():
    class LaterStatus(Status):
        glow: float = 0.5

    def build_catalog(**values):
        records = (LaterStatus(**dict(status), **values) for status in GAME_CATALOG.statuses)
        return replace(GAME_CATALOG, statuses=Table("status", records))

    assert (
        compute_fingerprint(build_catalog())
        == compute_fingerprint(GAME_CATALOG)
        != compute_fingerprint(build_catalog(glow=1))
    )


def test_manifest_matches_shipped_content():
    assert fingerprint_modifications(GAME_CATALOG) == "", (
        f"run `potato assets` to rewrite {MANIFEST_PATH.name}"
    )


def test_tick_snapshot_keeps_digest_under_same_content(battle_snapshot):
    run = load_snapshot(battle_snapshot, GAME_CATALOG).game.run
    assert compute_digest(decode_run(encode_state(run))) == compute_digest(run)
    assert dump_snapshot(load_snapshot(battle_snapshot, GAME_CATALOG).game) == battle_snapshot


@pytest.mark.parametrize("seed", [0, 1, 2, 348])
def test_tick_snapshot_round_trips_through_reordered_content(battle_snapshot, seed):
    original, catalog = load_snapshot(battle_snapshot, GAME_CATALOG).game, build_shuffled_catalog(seed)
    remapped, notices = load_snapshot(battle_snapshot, catalog)
    assert (describe_run(remapped.run, catalog), notices) == (describe_run(original.run, GAME_CATALOG), [])
    round_tripped, _ = load_snapshot(dump_snapshot(remapped), GAME_CATALOG)
    # Loading drops unused volleys when a card is missing, as the inserted card is here.
    compact_specs(original.run.battle)
    for game in (original, round_tripped) * 20:
        game.apply(TickInput(1, 0))
    assert describe_run(round_tripped.run, GAME_CATALOG) == describe_run(original.run, GAME_CATALOG)
    assert compute_pool_checksums(round_tripped.run)["shots"] == compute_pool_checksums(original.run)["shots"]


def test_tick_snapshot_restarts_wave_when_enemy_kind_is_missing():
    game = create_game(catalog=build_shuffled_catalog(3))
    game.apply(StartWave())
    game.run.battle.spawn_schedule.kind[0] = game.catalog.enemies.index("inserted_enemies")
    game.apply(TickInput())
    loaded, (notice,) = load_snapshot(
        dump_snapshot(game), remove_records(game.catalog, enemies="inserted_enemies")
    )
    assert (notice.key, loaded.run.phase, loaded.run.battle.tick) == ("NOTICE_WAVE_RESTARTED", "intro", 0)


def test_enemy_uses_newly_added_attack(battle_snapshot):
    battle = load_snapshot(battle_snapshot, GAME_CATALOG).game.run.battle
    name = next(
        name
        for kind in battle.enemies.kind
        if not GAME_CATALOG.enemies[name := GAME_CATALOG.enemies.records[kind].id].attacks
    )
    shooter = next(enemy for enemy in GAME_CATALOG.enemies if enemy.attacks and enemy.attacks[0].shots)
    catalog = override_record("enemies", name, attacks=shooter.attacks[:1])
    enemies = load_snapshot(battle_snapshot, catalog).game.run.battle.enemies
    rows = enemies.kind == catalog.enemies.index(name)
    assert {build_id_tables(catalog)["attacks"][attack] for attack in enemies.attack[rows]} == {f"{name}/0/0"}
    assert (enemies.state_end_tick[rows] < battle.tick + 600).all()
