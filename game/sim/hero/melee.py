"""The hitboxes and roars of the hero's clip."""

import numpy as np

from game.content.records.clips import Hitbox, RoarEvent
from game.content.records.moves import Weapon
from game.core.arrays import Array, Bools, Rows, find_rows
from game.core.clock import TICK_SECONDS, seconds_to_ticks
from game.core.vectors import angle_to_direction, compute_length
from game.sim.combat.attack_states import interrupt_attacks
from game.sim.hero.defence import apply_hero_knockback
from game.sim.hero.props import PROP_RADIUS, hit_props
from game.sim.hero.vitals import add_resources, emit_cue, extend_combo
from game.sim.queries.terrain import compute_occlusion_mask
from game.sim.shots.damage import DamageBatch, apply_hits
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.events import Cue
from game.sim.state.hero import ClipPlayback, get_active_clip_events
from game.sim.state.pools import AttackState
from game.sim.state.shot_specs import DamageSource
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext
from game.wands.casting import CastContext, cast_standalone_deck
from game.wands.shots import Volley

CLASH_KNOCKBACK = 10
"""In pixels per tick, independent of the enemy's mass."""
ROAR_KNOCKBACK = 840


@player_system
def update_melee(battle: Battle, player: PlayerState, context: TickContext) -> None:
    playback = player.hero.clip_playback
    if playback is None or player.hero.is_diving:
        return
    for event in get_active_clip_events(player.hero, context.catalog):
        if isinstance(event, Hitbox) and player.hero.clip_playback is playback:
            _HitboxResolver(battle, player, context, playback, event).resolve_hits()
        elif isinstance(event, RoarEvent):
            _apply_roar(battle, player, context, event)


class _HitboxResolver:
    """Resolves one hitbox for one tick."""

    def __init__(
        self,
        battle: Battle,
        player: PlayerState,
        context: TickContext,
        playback: ClipPlayback,
        hitbox: Hitbox,
    ) -> None:
        self._battle, self._player, self._context = battle, player, context
        self._playback, self._hitbox = playback, hitbox
        self._weapon: Weapon = context.catalog.weapons[player.hero.weapon]
        self._range = hitbox.reach * (self._weapon.reach if hitbox.category == "melee" else 1)
        self._card = hitbox.card or self._weapon.card

    def resolve_hits(self) -> None:
        battle, player, context = self._battle, self._player, self._context
        playback, hitbox = self._playback, self._hitbox
        if playback.age_ticks == context.catalog.clips[playback.clip].get_tick_range(hitbox).start:
            playback.hit_enemy_ids = []
            emit_cue(player, context, "swing", playback.clip, self._range)
            self._hit_props()
        enemies = battle.enemies
        rows = find_rows(self._compute_overlap_mask(enemies.x, enemies.y, enemies.radius))
        hit_enemy_ids = set(playback.hit_enemy_ids)
        is_new = np.array([enemy_id not in hit_enemy_ids for enemy_id in enemies.id[rows].tolist()], np.bool_)
        rows = rows[is_new & (enemies.health[rows] > 0.0)]
        if not len(rows):
            return
        x, y = enemies.x[rows], enemies.y[rows]
        rows = rows[~compute_occlusion_mask(context.arena, x, y, player.hero.x - x, player.hero.y - y)]
        if len(rows) and not self._try_clash(rows):
            self._hit_enemies(rows)

    def _compute_overlap_mask(self, x: Array, y: Array, radius: Array | float) -> Bools:
        hero, hitbox = self._player.hero, self._hitbox
        dx, dy = x - hero.x, y - hero.y
        distance, forward_distance = compute_length(dx, dy), dx * hero.facing_x + dy * hero.facing_y
        if hitbox.width:
            lateral_distance = abs(dx * hero.facing_y - dy * hero.facing_x)
            return (
                (forward_distance > -radius)
                & (forward_distance < self._range + radius)
                & (lateral_distance < hitbox.width / 2 + radius)
            )
        cosine, _ = angle_to_direction(np.radians([hitbox.arc / 2]))
        return (distance < self._range + radius) & (forward_distance + radius >= distance * cosine)

    def _try_clash(self, rows: Rows) -> bool:
        battle, player, context, enemies = self._battle, self._player, self._context, self._battle.enemies
        striking_rows = rows.compress(
            (enemies.attack_state.take(rows) == AttackState.STRIKING.value) & self._hitbox.clashes
        )
        if not len(
            rows := striking_rows.compress(
                context.catalog.attack_columns.can_clash.take(enemies.attack.take(striking_rows))
            )
        ):
            return False
        enemies.drift_x[rows] = -enemies.heading_x.take(rows) * CLASH_KNOCKBACK
        enemies.drift_y[rows] = -enemies.heading_y.take(rows) * CLASH_KNOCKBACK
        interrupt_attacks(
            battle, rows, AttackState.STAGGERED, seconds_to_ticks(context.catalog.rules.moves.stagger_sec)
        )
        x, y = float(enemies.x[rows[0]]), float(enemies.y[rows[0]])
        apply_hero_knockback(player, context, x, y)
        player.hero.clip_playback = None
        context.events.cues.append(Cue("clashed", "", (x + player.hero.x) / 2, (y + player.hero.y) / 2))
        return True

    def _hit_enemies(self, rows: Rows) -> None:
        battle, player, context, hitbox = self._battle, self._player, self._context, self._hitbox
        hero, enemies, rules = player.hero, battle.enemies, context.catalog.rules.moves
        if hitbox.shatters:
            self._break_defences(rows)
        source = DamageSource.MELEE if hitbox.category == "melee" else DamageSource.SKILLS
        spec, _ = battle.specs.intern_volley(self._cast_card(), source)
        is_poise_broken = _compute_poise_break_mask(battle, player, context, rows, hitbox.breaks, hitbox.tags)
        knockback_direction = enemies.x.take(rows) - hero.x, enemies.y.take(rows) - hero.y
        knockback = is_poise_broken * np.float32(hitbox.knockback * TICK_SECONDS)
        apply_hits(
            battle,
            context,
            DamageBatch(rows, np.full(len(rows), spec), np.ones(len(rows)), knockback_direction, knockback),
        )
        attack_state = AttackState.LAUNCHED if hitbox.launch_sec else AttackState.STAGGERED
        interrupt_attacks(
            battle,
            rows.compress(is_poise_broken),
            attack_state,
            seconds_to_ticks(hitbox.launch_sec or rules.stagger_sec * hitbox.stagger),
        )
        if not self._playback.hit_enemy_ids:
            position = float(enemies.x[rows[0]]), float(enemies.y[rows[0]])
            context.events.cues.append(
                Cue("melee_hit", self._playback.clip, *position, hero.facing_x, hero.facing_y)
            )
            if hitbox.category == "melee":
                add_resources(player, soul=rules.soul_per_hit)
                context.events.moves.append("swing")
                extend_combo(battle, player, context)
            if hitbox.bounce and (bounce_count := hero.air_use_counts.get("bounce", 0)) < rules.bounces:
                hero.air_use_counts |= {"bounce": bounce_count + 1, "swing": 0}
                hero.vertical_speed = hitbox.bounce * TICK_SECONDS
        self._playback.hit_enemy_ids += enemies.id.take(rows).tolist()

    def _break_defences(self, rows: Rows) -> None:
        enemies, catalog = self._battle.enemies, self._context.catalog
        rows = rows.compress(enemies.attack_state.take(rows) != AttackState.ROARING.value)
        retained_fraction = catalog.enemy_columns.is_boss.take(enemies.kind.take(rows)) * (
            1 - catalog.rules.moves.boss_shatter
        )
        enemies.armour[rows] = enemies.armour.take(rows) * retained_fraction
        enemies.ward[rows] = enemies.ward.take(rows) * retained_fraction

    def _hit_props(self) -> None:
        props = self._battle.props
        if len(rows := find_rows(self._compute_overlap_mask(props.x, props.y, PROP_RADIUS))):
            hit_props(self._battle, self._player, self._context, rows, self._hitbox, self._cast_card()[0])

    def _cast_card(self) -> Volley:
        stats = self._player.stats
        power = self._hitbox.power * stats["melee_damage"] * stats["counter_damage"]
        return cast_standalone_deck(CastContext(self._context.catalog, stats), self._card, power=power)


def _apply_roar(battle: Battle, player: PlayerState, context: TickContext, roar: RoarEvent) -> None:
    hero, enemies = player.hero, battle.enemies
    emit_cue(player, context, "hero_roared", size=roar.radius)
    dx, dy = enemies.x - hero.x, enemies.y - hero.y
    rows = find_rows((distance := compute_length(dx, dy)) < roar.radius + enemies.radius)
    rows = rows.compress(_compute_poise_break_mask(battle, player, context, rows, roar.breaks, ()))
    knockback_scale = ROAR_KNOCKBACK * TICK_SECONDS / distance.take(rows)
    enemies.drift_x[rows], enemies.drift_y[rows] = (
        dx.take(rows) * knockback_scale,
        dy.take(rows) * knockback_scale,
    )
    interrupt_attacks(
        battle, rows, AttackState.STAGGERED, seconds_to_ticks(context.catalog.rules.moves.parry_stagger_sec)
    )


def _compute_poise_break_mask(
    battle: Battle,
    player: PlayerState,
    context: TickContext,
    rows: Rows,
    poise_break: int,
    tags: tuple[str, ...],
) -> Bools:
    """Return a mask of the enemy `rows` whose poise `poise_break` exceeds."""
    enemies = battle.enemies
    poise_by_kind = [
        min((enemy.poise_against[tag] for tag in tags if tag in enemy.poise_against), default=enemy.poise)
        for enemy in context.catalog.enemies
    ]
    poise = np.take(poise_by_kind, enemies.kind.take(rows)) + (
        enemies.attack_state.take(rows) == AttackState.STRIKING.value
    )
    return poise_break + player.stats["poise_break"] > poise
