"""Previews one hero clip against a dummy, using the game's simulation."""

from copy import deepcopy

from game.app.scenes.arena_scene import ArenaScene
from game.app.services.context import AppContext
from game.app.studio.scenes.scene import ARENA_CENTRE, PreviewScene, create_preview_battle
from game.content.records.clips import Clip
from game.content.records.moves import Weapon
from game.core.clock import DISTANT_PAST_TICK
from game.sim.enemies.attack_cycle import update_attacks
from game.sim.enemies.movement import move_enemies
from game.sim.hero.defence import apply_contact_damage
from game.sim.state.battle import Battle
from game.sim.state.events import Events
from game.sim.state.hero import ClipPlayback
from game.sim.state.tick_context import TickInput
from game.sim.tick import SYSTEMS, run_tick

HERO_POSITION, DUMMY_POSITION = ARENA_CENTRE - 60 + 10j, ARENA_CENTRE + 60 + 10j
AIR_HEIGHT = 60.0
REPEAT_DELAY_TICKS = 30
PREVIEW_SYSTEMS = tuple(
    system for system in SYSTEMS if system not in (move_enemies, update_attacks, apply_contact_damage)
)


class ClipPreviewScene(PreviewScene):
    VIEW_SIZE = 480, 300

    def __init__(self, app_context: AppContext) -> None:
        super().__init__(app_context)
        self.clip_id = app_context.resources.catalog.clips.records[0].id
        self.paused_tick: int | None = None
        """The clip tick at which playback is paused, or None while it plays."""
        self._idle_ticks = 0

    @property
    def clip(self) -> Clip:
        clips = self.app_context.resources.catalog.clips
        return clips[self.clip_id] if self.clip_id in clips.indices else clips.records[0]

    @property
    def weapon(self) -> Weapon:
        """The first weapon with the clip as a ground attack, or else the form's default weapon."""
        catalog = self.app_context.resources.catalog
        default_weapon = catalog.weapons[catalog.forms.records[self._form_index].weapon]
        return next((weapon for weapon in catalog.weapons if self.clip.id in weapon.ground), default_weapon)

    @property
    def age_ticks(self) -> int | None:
        clip_playback = self.arena.battle.player.hero.clip_playback
        return max(clip_playback.age_ticks, 0) if clip_playback else None

    def select_clip(self, clip_id: str) -> None:
        self.clip_id, self.paused_tick = clip_id, None
        self.restart_battle()

    def pause_at_tick(self, age_ticks: int) -> None:
        self.paused_tick = age_ticks
        self._restart_clip(self.arena.battle)

    def update(self, seconds: float, speed: float) -> None:
        if self.paused_tick is None:
            super().update(seconds, speed)
        else:
            self.arena.update_effects_only(seconds)
            self.arena.interpolation_alpha = 0

    @property
    def _form_index(self) -> int:
        catalog, clip = self.app_context.resources.catalog, self.clip.id
        for form_index, form in enumerate(catalog.forms):
            ability_clips = (catalog.abilities[name].clip for name in (form.soul, form.spirit))
            if clip in (*catalog.weapons[form.weapon].ground, *ability_clips):
                return form_index
        return 0

    def _create_battle(self) -> Battle:
        battle = create_preview_battle(self.app_context.resources.catalog, "dummy")
        self._initial_hero = deepcopy(battle.player.hero)
        self._restart_clip(battle)
        return battle

    def _sync_content(self, arena: ArenaScene, is_full_reload: bool) -> None:
        super()._sync_content(arena, is_full_reload)
        clip_playback = arena.battle.player.hero.clip_playback
        if not is_full_reload and (
            self.paused_tick is not None
            or (clip_playback and clip_playback.age_ticks >= self.clip.duration_ticks)
        ):
            self._restart_clip(arena.battle)

    def _restart_clip(self, battle: Battle) -> None:
        """Reset the hero and simulate up to `paused_tick`, so that motion and dives are exact."""
        clip, weapon = self.clip, self.weapon
        battle.player.hero = hero = deepcopy(self._initial_hero)
        hero.x, hero.y, hero.form = HERO_POSITION.real, HERO_POSITION.imag, self._form_index
        hero.weapons = (weapon.id,) * len(hero.weapons)
        hero.height = AIR_HEIGHT * (clip.id in (*weapon.air, weapon.slam))
        hero.clip_playback, self._idle_ticks = ClipPlayback(clip.id, age_ticks=-1, is_melee_held=False), 0
        battle.shots.clear()
        battle.enemies.status_mask[:] = 0
        self._step_battle(battle)
        if self.paused_tick is not None:
            self.paused_tick = min(max(self.paused_tick, 0), clip.duration_ticks - 1)
            # Bound the loop, since a dive may never land.
            for _ in range(clip.duration_ticks + 120):
                if hero.clip_playback and hero.clip_playback.age_ticks < self.paused_tick:
                    self._step_battle(battle)
            hero.step_x = hero.step_y = hero.height_delta = 0
            battle.enemies.last_hit_tick[:] = DISTANT_PAST_TICK

    def _run_tick(self, arena: ArenaScene) -> Events:
        battle = arena.battle
        self._idle_ticks += not battle.player.hero.clip_playback
        if self._idle_ticks > REPEAT_DELAY_TICKS * self._speed:
            self._restart_clip(battle)
            return self._last_events
        return self._step_battle(battle)

    def _step_battle(self, battle: Battle) -> Events:
        enemies = battle.enemies
        enemies.x[:], enemies.y[:], enemies.health[:] = (
            DUMMY_POSITION.real,
            DUMMY_POSITION.imag,
            enemies.max_health,
        )
        self._last_events = run_tick(battle, self.app_context.resources.catalog, TickInput(), PREVIEW_SYSTEMS)
        return self._last_events
