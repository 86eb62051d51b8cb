"""The buses tab: the bus tree and mix snapshots, with sound and music previews."""

from collections.abc import Iterator

from slimgui import imgui

from game.app.studio import widgets
from game.app.studio.fields import draw_record_fields
from game.app.studio.panels.panel import Panel
from game.app.studio.scenes.battle import BattleScene
from game.app.studio.sources.edit_buffer import EditBuffer
from game.app.studio.sources.field_reference import FieldReference
from game.audio.commands import Ambience, BusGain, Layers, Music, Play, Reload, Snapshot
from game.audio.index import load_index
from game.audio.mix import SnapshotSettings
from game.audio.schema import MUTED_DB

SILENCE = "silence"
GAIN_RANGE_DB = -40, 12
"""The sliders' range, in decibels."""


class BusesPanel(Panel):
    def __init__(self, edit_buffer: EditBuffer, scene: BattleScene) -> None:
        super().__init__(edit_buffer)
        self.scene, self._audio_index = scene, load_index()
        self.snapshot_name = next(iter(edit_buffer.mix.snapshots))
        self.muted_buses: set[str] = set()
        self._track_name = self._ambience = SILENCE
        self._layer_count, self._distance, self._search_query = 3, 0.0, ""
        self._loaded_mix = edit_buffer.saved_mix
        self._sent_gains: dict[str, float] = {}

    def update(self) -> None:
        """Send changed bus gains to the mixer.

        The mixer loads only the saved file, so unsaved snapshot edits are added to the gains.
        """
        mix, saved_mix, audio_commands = (
            self.edit_buffer.mix,
            self.edit_buffer.saved_mix,
            self.app_context.audio.commands,
        )
        if saved_mix != self._loaded_mix:
            self._loaded_mix, self._sent_gains = saved_mix, {}
            audio_commands.append(Reload())
        if self.snapshot_name not in mix.snapshots:
            self.snapshot_name = next(iter(mix.snapshots))
        edited_offsets, saved_offsets = (
            mix.snapshots[self.snapshot_name].db,
            saved_mix.snapshots.get(self.snapshot_name, SnapshotSettings()).db,
        )
        for name, bus in mix.buses.items():
            gain_db = (
                MUTED_DB
                if name in self.muted_buses
                else bus.db + edited_offsets.get(name, 0) - saved_offsets.get(name, 0)
            )
            if self._sent_gains.get(name) != gain_db:
                self._sent_gains[name] = gain_db
                audio_commands.append(BusGain(name, gain_db))

    def compute_top_height(self, available_height: float) -> float:
        return min(
            (len(self.edit_buffer.mix.buses) + 1) * imgui.get_frame_height_with_spacing() + 10,
            available_height * 0.7,
        )

    def draw_top_pane(self) -> None:
        mix, width = self.edit_buffer.mix, imgui.get_content_region_avail()[0]
        snapshot_offsets, slider_width = mix.snapshots[self.snapshot_name].db, max(width - 290, 80) / 2
        columns = 140, 148 + slider_width, 164 + 2 * slider_width, 230 + 2 * slider_width
        imgui.text_disabled("Bus")
        for left, title in zip(
            columns, ("Gain, dB", f"Added in {self.snapshot_name}", "In all", "Mute"), strict=True
        ):
            imgui.same_line(left + 12)
            imgui.text_disabled(title)
        with widgets.open_child_region("buses"):
            for name in self._iterate_bus_tree(None):
                gain_field = FieldReference(self.edit_buffer, "mix", "buses", (name, "db"))
                offset_field = FieldReference(
                    self.edit_buffer, "mix", "snapshots", (self.snapshot_name, "db", name)
                )
                route = mix.get_route(name)
                widgets.draw_label(
                    "    " * (len(route) - 1) + name, is_edited=gain_field.is_edited or offset_field.is_edited
                )
                imgui.same_line(columns[0])
                widgets.draw_slider(gain_field, mix.buses[name].db, *GAIN_RANGE_DB, width=slider_width)
                imgui.same_line(columns[1])
                widgets.draw_slider(
                    offset_field, snapshot_offsets.get(name, 0), *GAIN_RANGE_DB, width=slider_width
                )
                imgui.same_line(columns[2])
                imgui.text(f"{sum(mix.buses[bus].db + snapshot_offsets.get(bus, 0) for bus in route):.1f}")
                imgui.same_line(columns[3])
                if imgui.checkbox(f"##mute {name}", name in self.muted_buses)[0]:
                    self.muted_buses ^= {name}

    def draw_sidebar(self) -> None:
        mix, audio_commands = self.edit_buffer.mix, self.app_context.audio.commands
        if self.app_context.audio.speaker and not self.app_context.audio.speaker.pid:
            widgets.draw_wrapped_text("There is no sound device, so nothing will be heard.")
        imgui.separator_text("Snapshot")
        if (
            snapshot := widgets.draw_combo_box("snapshot", self.snapshot_name, list(mix.snapshots))
        ) != self.snapshot_name:
            self.snapshot_name = snapshot
            audio_commands.append(Snapshot(snapshot))
        draw_record_fields(
            FieldReference(self.edit_buffer, "mix", "snapshots", (snapshot,)), mix.snapshots[snapshot]
        )
        imgui.separator_text("Music")
        widgets.draw_label("Tune")
        if (
            track_name := widgets.draw_combo_box(
                "tune", self._track_name, [SILENCE, *self._audio_index.tunes]
            )
        ) != self._track_name:
            self._track_name = track_name
            audio_commands += [
                Music(None if track_name == SILENCE else track_name),
                Layers(self._layer_count),
            ]
        widgets.draw_label("Layers")
        has_changed, self._layer_count = imgui.slider_int(
            "##layers", self._layer_count, 1, 3, flags=imgui.SliderFlags.NO_INPUT
        )
        audio_commands += [Layers(self._layer_count)] * has_changed
        widgets.draw_label("Ambience")
        if (
            name := widgets.draw_combo_box(
                "ambience", self._ambience, [SILENCE, *self._audio_index.ambiences]
            )
        ) != self._ambience:
            self._ambience = name
            audio_commands.append(Ambience(None if name == SILENCE else name))
        self._draw_sound_list()

    def _draw_sound_list(self) -> None:
        imgui.separator_text("Sounds: click to hear")
        widgets.draw_label("Pixels to the side", "From the listener. Pause the battle to hear a sound alone.")
        max_distance, flags = self.edit_buffer.mix.distance[-1].pixels, imgui.SliderFlags.ALWAYS_CLAMP
        self._distance = imgui.slider_float(
            "##distance", self._distance, -max_distance, max_distance, "%.0f", flags
        )[1]
        self._search_query = widgets.draw_search_box("Search by name or bus", self._search_query)
        with widgets.open_child_region("sounds", has_frame=True):
            built_in_buses = {name: sound.bus for name, sound in self._audio_index.sounds.items()}
            for name, bus in sorted((built_in_buses | self.app_context.audio.mod_sound_buses).items()):
                if widgets.matches_query(self._search_query, name, bus) and widgets.draw_list_item(
                    name, False, detail=bus
                ):
                    self.app_context.audio.commands.append(
                        Play(name, (self._distance, 0) if self._distance else None)
                    )

    def _iterate_bus_tree(self, parent: str | None) -> Iterator[str]:
        for name, bus in self.edit_buffer.mix.buses.items():
            if bus.parent == parent:
                yield name
                yield from self._iterate_bus_tree(name)
