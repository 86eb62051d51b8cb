"""Resolves the hero's hits on props."""

from typing import NamedTuple

import numpy as np

from game.content.catalog import Catalog
from game.content.records.clips import Hitbox
from game.content.records.moves import Prop
from game.content.records.record import DAMAGE_TYPES
from game.core.arrays import Rows
from game.sim.hero.abilities import get_ability
from game.sim.hero.timed_effects import apply_effect
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.events import Cue
from game.sim.state.hero import Hero
from game.sim.state.tick_context import TickContext
from game.wands.shots import Shot

PROP_RADIUS = 24


class _HitProperties(NamedTuple):
    """The properties of a hit that a prop's conditions test."""

    categories: set[str]
    tags: set[str]
    damage_type: str
    ability: str | None


def hit_props(
    battle: Battle, player: PlayerState, context: TickContext, rows: Rows, hitbox: Hitbox, shot: Shot
) -> None:
    """Hit the prop `rows` with `hitbox`. `shot` gives its damage and damage type."""
    props, broken_rows = battle.props, []
    hit = _build_hit_properties(player.hero, context.catalog, hitbox, shot)
    props.last_hit_tick[rows] = battle.tick
    for row in rows.tolist():
        prop, cue_name = context.catalog.props.records[props.kind[row]], "prop_refused"
        if _accepts_hit(prop, hit):
            # A hit counts for at least 1, so that any valid hit breaks a prop with the default health.
            props.damage_taken[row] += max(shot.damage, 1)
            cue_name = "prop" if props.damage_taken[row] >= prop.health else "prop_hit"
        context.events.cues.append(Cue(cue_name, prop.id, float(props.x[row]), float(props.y[row])))
        if cue_name == "prop":
            broken_rows.append(row)
            apply_effect(battle, player, context, prop.gives, prop.id)
    props.remove(np.array(broken_rows, np.intp))


def _build_hit_properties(hero: Hero, catalog: Catalog, hitbox: Hitbox, shot: Shot) -> _HitProperties:
    ability = hero.clip_playback.ability if hero.clip_playback else None
    skill_moves = (move for move in ("soul", "spirit") if get_ability(hero, catalog, move).id == ability)
    effect_tags = (tag for effect in hero.effects for tag in catalog.timed_effects[effect.effect].hit_tags)
    return _HitProperties(
        {hitbox.category, *skill_moves},
        {*hitbox.tags, f"form_{catalog.forms.records[hero.form].id}", *effect_tags},
        DAMAGE_TYPES[shot.damage_type],
        ability,
    )


def _accepts_hit(prop: Prop, hit: _HitProperties) -> bool:
    conditions = (
        (prop.list_alternatives("category"), hit.categories),
        (prop.list_alternatives("damage_type"), {hit.damage_type}),
        (prop.list_alternatives("skill"), {hit.ability}),
    )
    return (
        all(not alternatives or not values.isdisjoint(alternatives) for alternatives, values in conditions)
        and hit.tags.issuperset(prop.requires)
        and hit.tags.isdisjoint(prop.forbids)
    )
