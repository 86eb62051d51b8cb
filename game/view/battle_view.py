"""Draws a battle from its state and events, without modifying either."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from game.audio.commands import Play
from game.campaign.camera_framing import VIEW_AREA
from game.content.records.arenas import Region
from game.content.records.bindings import Binding
from game.content.records.perks import HeroKit
from game.gfx.camera import Camera
from game.gfx.canvas import Canvas
from game.gfx.colour import TRANSPARENT, Colour
from game.gfx.particles import ParticleBatch
from game.gfx.sprites import DEFAULT_STYLE, SpriteBatch, SpriteLayer, pack_sprites
from game.sim.state.battle import Battle, get_arena
from game.sim.state.events import Events
from game.view.camera_controller import interpolate_hero_position
from game.view.effects.attached_particles import AttachmentBatch
from game.view.effects.damage_numbers import DamageNumbers
from game.view.effects.effect_player import EffectPlayer
from game.view.effects.screen_effects import REDUCED_FLASH_MULTIPLIER
from game.view.resources.render_resources import RenderResources
from game.view.resources.signals import HERO_BODY_ID, Signal
from game.view.sprites import enemies, friendly
from game.view.sprites.enemy_layer import EnemyLayer, compute_enemy_poses
from game.view.sprites.health_pips import build_health_pips
from game.view.sprites.hero import build_hero_sprites, build_marker_sprites
from game.view.sprites.minions import MINION_SIZE, MinionSprites
from game.view.sprites.pickups import PickupLayer
from game.view.sprites.shots import ALIGNED_STYLE, HeroShotLayer, HostileShotLayer
from game.view.sprites.status_marks import build_status_icons
from game.view.sprites.telegraphs import Telegraphs, draw_health_bars
from game.view.sprites.zones import build_zone_sprites

ICON_COOLDOWN_SECONDS = 1.5
"""The minimum interval between two reaction icons of the same passive."""
DEFAULT_PARTICLE_CAPACITY = 16_384
NO_OVERLAY_UNIFORMS: Mapping[str, Any] = {"u_tint": TRANSPARENT, "u_vignette": TRANSPARENT, "u_flash": 0}
DEFAULT_BINDING = Binding(id="default", on="cast")
ALWAYS_GRADED_LOOKS = "death", "victory"
"""The battle is stopped during these looks, so every quality level can afford colour grading."""
LIGHT_BLEND_SECONDS = 1.5
HERO_BODY_IDS = np.array([HERO_BODY_ID])


class BattleTheme(NamedTuple):
    """The visual settings of a battle, which do not affect the simulation."""

    kit: HeroKit
    region: Region
    previous_region: Region
    """The region whose light colour fades into that of `region`."""


class BattleView:
    def __init__(
        self,
        resources: RenderResources,
        theme: BattleTheme,
        particle_capacity: int = DEFAULT_PARTICLE_CAPACITY,
    ) -> None:
        self._resources, self._theme, device = resources, theme, resources.device
        self.effect_player = EffectPlayer(resources, theme.kit.sprite, theme.kit.size, particle_capacity)
        self._damage_numbers = DamageNumbers(resources, self.effect_player.attached_particles)
        self._canvas, self._minion_sprites = Canvas(device), MinionSprites()
        self._ground_layer, self._badge_layer, self._shell_layer = (SpriteLayer(device) for _ in range(3))
        self._enemy_layer, self._pickup_layer = EnemyLayer(device), PickupLayer(device)
        self._shot_layer, self._hostile_shot_layer = HeroShotLayer(device), HostileShotLayer(device)
        self._friendly_layer = SpriteLayer(device, "palette.frag")
        self._last_icon_times: dict[str, float] = {}

    def advance_time(self, seconds: float) -> None:
        """Advance the effect clock by `seconds`. The view's owner calls this, except while paused."""
        self.effect_player.time += seconds

    def handle_events(self, events: Events, battle: Battle, camera: Camera) -> None:
        effect_player, translator = self.effect_player, self._resources.signal_translator
        with effect_player.batch_effects():
            for signal in (
                *translator.translate_events(events, battle, self._theme.region.surface),
                *translator.translate_states(battle),
            ):
                effect_player.handle_signal(signal, battle, camera)
                if signal.name == "cast":
                    self._play_fusion_effects(events, signal, battle)
        for cue in events.cues:
            if cue.name == "feedback":
                effect_player.play_feedback(cue.subject)
            elif cue.name == "sound":
                effect_player.pending_sounds.append(Play(cue.subject))
        self._emit_reaction_icons(events, battle)
        self._damage_numbers.handle_events(events, battle, camera, effect_player.time)

    def draw_post_processed(self, battle: Battle, camera: Camera, interpolation_alpha: float) -> None:
        """Draw the battle full-screen, with the post-processing that the quality level allows."""
        post_processor, quality, look_uniforms = (
            self._resources.post_processor,
            self._resources.quality_preset,
            self.effect_player.screen_effects.build_uniforms(),
        )
        overlay_uniforms = {name: look_uniforms[name] for name in NO_OVERLAY_UNIFORMS}
        if quality.has_grading or self.effect_player.screen_effects.look_id in ALWAYS_GRADED_LOOKS:
            post_processor.begin_scene(quality.render_scale)
            self.draw(battle, camera, interpolation_alpha)
            post_processor.end_scene("grade.frag", **look_uniforms)
        elif quality.render_scale < 1:
            post_processor.begin_scene(quality.render_scale)
            self.draw(battle, camera, interpolation_alpha, overlay_uniforms)
            post_processor.end_scene("stretch.frag")
        else:
            self.draw(battle, camera, interpolation_alpha, overlay_uniforms)

    def draw(
        self,
        battle: Battle,
        camera: Camera,
        interpolation_alpha: float,
        overlay_uniforms: Mapping[str, Any] = NO_OVERLAY_UNIFORMS,
    ) -> None:
        """Draw the battle at `interpolation_alpha` between the previous tick and the latest."""
        resources, canvas, effect_player = self._resources, self._canvas, self.effect_player
        time, scenery, catalog, has_decoration = (
            effect_player.time,
            resources.scenery,
            resources.catalog,
            resources.quality_preset.has_decoration,
        )
        begin_pass = resources.device.profiler.begin_pass
        begin_pass("ground")
        resources.device.set_camera(camera)
        canvas.scale = camera.scale
        scenery.set_arena(self._theme.region, get_arena(battle, catalog), (battle.width, battle.height))
        light_uniforms = {
            "u_lamp": interpolate_hero_position(battle, interpolation_alpha),
            "u_light": self._compute_light_colour()[:3],
        }
        scenery.draw_ground(
            camera,
            time,
            has_decoration and not resources.settings.high_contrast,
            **light_uniforms,
            **overlay_uniforms,
        )
        resources.device.flush_commands()

        telegraphs = Telegraphs(battle, catalog, camera)
        status_icons = self._update_enemy_layer(battle, camera, interpolation_alpha)
        self._shot_layer.update(battle, resources.sprite_tables, camera, resources.quality_preset)
        self._update_ground_layer(battle, camera, interpolation_alpha)
        self._update_friendly_layer(battle, camera, interpolation_alpha, status_icons)
        with resources.device.atlas.use_filtering(has_decoration):
            self._draw_middle_layers(battle, interpolation_alpha, telegraphs)
        begin_pass("hero")
        palette = Colour.from_hex(catalog.forms.records[battle.player.hero.form].colour)[:3]
        self._enemy_layer.draw_overlay(time, interpolation_alpha, u_palette=palette)
        self._friendly_layer.draw(DEFAULT_STYLE, time, interpolation_alpha, u_palette=palette)
        begin_pass("particles")
        effect_player.attached_particles.draw(battle, interpolation_alpha, time)
        begin_pass("ground_sprites")
        with resources.device.atlas.use_filtering(has_decoration):
            scenery.draw_border(camera, time, has_decoration)
        begin_pass("hostile")
        self._draw_hostile_layers(battle, camera, interpolation_alpha, telegraphs)
        resources.device.flush_commands()

    def _draw_middle_layers(self, battle: Battle, interpolation_alpha: float, telegraphs: Telegraphs) -> None:
        """Draw the layers between the ground and the hero."""
        resources, effect_player, time = self._resources, self.effect_player, self.effect_player.time
        begin_pass, shot_opacity = resources.device.profiler.begin_pass, resources.settings.shot_opacity
        begin_pass("ground_sprites")
        effect_player.ground_particles.draw(time)
        self._ground_layer.draw(DEFAULT_STYLE, time, interpolation_alpha)
        self._pickup_layer.draw(
            battle, resources.sprite_tables, time, interpolation_alpha, resources.settings.reduced_flashing
        )
        telegraphs.draw_fills(self._canvas)
        self._canvas.flush(single_call=True)
        if resources.quality_preset.has_decoration:
            begin_pass("shadows")
            self._enemy_layer.draw_shadows(time, interpolation_alpha)
        begin_pass("shots")
        self._shot_layer.draw_glows(shot_opacity, time, interpolation_alpha)
        begin_pass("enemies")
        self._enemy_layer.draw(time, interpolation_alpha)
        begin_pass("shots")
        self._shot_layer.draw(shot_opacity, time, interpolation_alpha)
        begin_pass("particles")
        effect_player.air_particles.draw(time)

    def _draw_hostile_layers(
        self, battle: Battle, camera: Camera, interpolation_alpha: float, telegraphs: Telegraphs
    ) -> None:
        """Draw the layers that nothing may hide: outlines, health bars, badges and hostile projectiles."""
        sprite_tables, canvas, time = self._resources.sprite_tables, self._canvas, self.effect_player.time
        telegraphs.draw_outlines(canvas, interpolation_alpha)
        draw_health_bars(canvas, battle, self._resources.catalog, sprite_tables, camera, interpolation_alpha)
        canvas.flush(single_call=True)
        self._badge_layer.set_sprites(*telegraphs.build_badge_sprites(sprite_tables, interpolation_alpha))
        self._badge_layer.draw(ALIGNED_STYLE, time, interpolation_alpha)
        self._hostile_shot_layer.draw(battle, sprite_tables, camera, time, interpolation_alpha)
        self._shell_layer.set_sprites(
            enemies.build_shell_sprites(battle, sprite_tables, camera, battle.tick + interpolation_alpha)
        )
        self._shell_layer.draw(ALIGNED_STYLE, time, interpolation_alpha)

    def _update_enemy_layer(self, battle: Battle, camera: Camera, interpolation_alpha: float) -> SpriteBatch:
        """Upload the enemies and the other upright sprites, and return the enemies' status icons."""
        resources, effect_player = self._resources, self.effect_player
        sprite_tables, render_tick = resources.sprite_tables, battle.tick + interpolation_alpha
        poses = compute_enemy_poses(battle, sprite_tables, render_tick)
        self._enemy_layer.update(
            battle,
            sprite_tables,
            camera,
            poses,
            effect_player.tints.compute_tints(battle.enemies.id, effect_player.time),
            pack_sprites(
                resources.scenery.upright_sprites,
                enemies.pack_thorn_sprites(battle, sprite_tables, render_tick),
                friendly.build_prop_sprites(battle, sprite_tables, render_tick),
            ),
            render_tick=render_tick,
            flash_multiplier=REDUCED_FLASH_MULTIPLIER if resources.settings.reduced_flashing else 1,
        )
        return build_status_icons(battle, resources.catalog, sprite_tables, camera, poses)

    def _update_ground_layer(self, battle: Battle, camera: Camera, interpolation_alpha: float) -> None:
        resources, time = self._resources, self.effect_player.time
        sprite_tables, settings = resources.sprite_tables, resources.settings
        render_tick = battle.tick + interpolation_alpha
        self._ground_layer.set_sprites(
            build_zone_sprites(
                battle,
                sprite_tables,
                render_tick,
                time,
                camera,
                resources.quality_preset,
                settings.shot_opacity,
            ),
            enemies.build_warning_sprites(battle, sprite_tables, render_tick),
        )

    def _update_friendly_layer(
        self, battle: Battle, camera: Camera, interpolation_alpha: float, status_icons: SpriteBatch
    ) -> None:
        resources, time = self._resources, self.effect_player.time
        sprite_tables, catalog = resources.sprite_tables, resources.catalog
        render_tick, reduced_flashing = battle.tick + interpolation_alpha, resources.settings.reduced_flashing
        *background_batches, hero, weapon = build_hero_sprites(
            battle, catalog, self._theme.kit, sprite_tables, interpolation_alpha, reduced_flashing
        )
        (hero.tint,), (squash,) = self.effect_player.tints.compute_tints(HERO_BODY_IDS, time)
        hero.flat += squash
        backdrop, arrow = build_marker_sprites(
            battle, sprite_tables, max(camera.compute_zoom(VIEW_AREA), 0.4), render_tick
        )
        heart = sprite_tables.sprite_ids["heart"]
        batches = [
            backdrop,
            status_icons,
            build_health_pips(battle.props, sprite_tables.prop_health, heart, friendly.PROP_SIZE * 0.7),
            self._minion_sprites.build_sprites(battle, sprite_tables, render_tick, time),
            build_health_pips(battle.minions, catalog.minion_columns.health, heart, MINION_SIZE * 0.7),
            *friendly.build_core_sprites(battle, catalog, sprite_tables, render_tick),
            *background_batches,
            hero,
            weapon,
            arrow,
        ]
        if reduced_flashing:
            batches = [replace(batch, flash=batch.flash * REDUCED_FLASH_MULTIPLIER) for batch in batches]
        self._friendly_layer.set_sprites(*batches)

    def _play_fusion_effects(self, events: Events, signal: Signal, battle: Battle) -> None:
        cast_cards = {
            card for wand_cast in events.wand_casts if wand_cast.x == signal.x[0] for card in wand_cast.cards
        }
        for name in {
            self._resources.sprite_tables.fusion_effects[card]
            for card in cast_cards & self._resources.sprite_tables.fusion_effects.keys()
        }:
            self.effect_player.play_effect(
                self._resources.catalog.effects[name], DEFAULT_BINDING, signal, battle
            )

    def _emit_reaction_icons(self, events: Events, battle: Battle) -> None:
        """Emit an icon above the hero for each passive that reacted."""
        time = self.effect_player.time
        for sprite in events.reactions:
            if time > self._last_icon_times.get(sprite, -ICON_COOLDOWN_SECONDS) + ICON_COOLDOWN_SECONDS:
                self._last_icon_times[sprite] = time
                icon = ParticleBatch(
                    born=time,
                    life=0.7,
                    rise=50,
                    opacity=1,
                    sprite=self._resources.sprite_tables.sprite_ids[sprite],
                    first_size=18,
                    last_size=32,
                    colour=0xFFFFFFFF,
                )
                self.effect_player.attached_particles.emit_batch(
                    1, icon, AttachmentBatch(body=HERO_BODY_ID, offset=-56j)
                )

    def _compute_light_colour(self) -> Colour:
        if self.effect_player.time >= LIGHT_BLEND_SECONDS:
            return Colour.from_hex(self._theme.region.light)
        previous_light, current_light = (
            Colour.from_hex(self._theme.previous_region.light),
            Colour.from_hex(self._theme.region.light),
        )
        return previous_light.blend_with(current_light, self.effect_player.time / LIGHT_BLEND_SECONDS)
