"""The atlas tab: sprite regions, pivots and sockets, and atlas rebuilds."""

from collections.abc import Sequence

from slimgui import imgui

from game.app.services.battle_theme import build_battle_theme
from game.app.studio import widgets
from game.app.studio.atlas_job import AtlasBuildJob
from game.app.studio.panels.panel import Panel
from game.app.studio.panels.rig_view import RigView
from game.app.studio.panels.sheet_view import SheetView
from game.app.studio.scenes.scene import PreviewScene
from game.app.studio.scenes.sprite_preview import SpritePreviewScene
from game.app.studio.sources.edit_buffer import EditBuffer, Notice
from game.core.errors import UserError
from game.core.paths import ASSET_DIRECTORY, BUILT_ASSET_DIRECTORY
from game.gfx.packing import MAX_ATLAS_HEIGHT


class AtlasPanel(Panel):
    scene: SpritePreviewScene

    def __init__(self, edit_buffer: EditBuffer, other_scenes: Sequence[PreviewScene]) -> None:
        """`other_scenes` cache sprite ids, so they are restarted after a rebuild."""
        super().__init__(edit_buffer)
        self.scene, self._other_scenes = SpritePreviewScene(self.app_context), other_scenes
        self.sheet_view, self.rig_view = SheetView(), RigView(edit_buffer)
        self.search_query = ""
        self.build_job: AtlasBuildJob | None = None
        self.select_sprite(build_battle_theme(self.app_context.resources.catalog).kit.sprite)

    def select_sprite(self, sprite: str) -> None:
        self.scene.sprite = sprite
        self.scene.restart_battle()

    def start_rebuild(self) -> None:
        self.build_job = AtlasBuildJob(ASSET_DIRECTORY, BUILT_ASSET_DIRECTORY)

    def close(self) -> None:
        if self.build_job:
            self.build_job.close()

    def update(self) -> None:
        if not (self.build_job and self.build_job.is_done):
            return
        finished_job, self.build_job = self.build_job, None
        previous_atlas = self.app_context.device.atlas
        try:
            finished_job.install_output()
            self.app_context.assets.reload_atlas()
        except UserError as error:
            self.edit_buffer.notice = Notice(f"The atlas was not rebuilt: {error}", True)
        except KeyError as missing_sprite:
            self.app_context.device.atlas = previous_atlas
            self.app_context.device.bind_atlas()
            self.edit_buffer.notice = Notice(
                f"The new atlas lacks {missing_sprite}, which the game still uses.", True
            )
        else:
            self.edit_buffer.notice = Notice(
                f"Packed {len(self.app_context.device.atlas.sprite_ids)} sprites."
            )
            for scene in (self.scene, *self._other_scenes):
                scene.restart_battle()

    def compute_top_height(self, available_height: float) -> float:
        return available_height * 0.76

    def draw_top_pane(self) -> None:
        atlas = self.app_context.device.atlas
        width, height = atlas.texture.size
        boxes = (sprite["pixels"] for sprite in atlas.index.values())
        occupancy = sum((right - left) * (bottom - top) for left, top, right, bottom in boxes) / (
            width * height
        )
        hint = "Pack assets/sprites into assets/built again, as ./run assets does."
        if widgets.draw_button(
            "Rebuilding..." if self.build_job else "Rebuild atlas", hint, is_enabled=not self.build_job
        ):
            self.start_rebuild()
        imgui.same_line()
        if widgets.draw_button("Fit", "Drag to pan, turn the wheel to zoom, and click to choose a sprite."):
            self.sheet_view.zoom_to_fit()
        imgui.same_line()
        self.sheet_view.should_draw_bounds = imgui.checkbox("Bounds", self.sheet_view.should_draw_bounds)[1]
        imgui.same_line()
        imgui.progress_bar(occupancy, (150, 0), f"{occupancy:.0%} occupied")
        imgui.same_line()
        imgui.text_disabled(
            f"{len(atlas.index)} sprites in {width} × {height}, of at most {MAX_ATLAS_HEIGHT} high"
        )
        if clicked_sprite := self.sheet_view.draw(
            atlas, self.scene.sprite, self._find_matching_sprites() if self.search_query else None
        ):
            self.select_sprite(clicked_sprite)

    def draw_sidebar(self) -> None:
        atlas = self.app_context.device.atlas
        if self.scene.sprite not in atlas.index:
            self.select_sprite(next(iter(atlas.index)))
        self.search_query = widgets.draw_search_box("Search sprites", self.search_query)
        rigs = self.app_context.resources.catalog.rigs.indices
        with widgets.open_child_region("sprites", imgui.get_content_region_avail()[1] * 0.2, True):
            for name in self._find_matching_sprites():
                if widgets.draw_list_item(
                    name, name == self.scene.sprite, detail="has a rig" * (name in rigs)
                ):
                    self.select_sprite(name)
                    self.sheet_view.focus_region(atlas.index[name]["pixels"])
        self.rig_view.draw(atlas, self.scene.sprite)

    def _find_matching_sprites(self) -> list[str]:
        return [
            name
            for name in self.app_context.device.atlas.index
            if widgets.matches_query(self.search_query, name)
        ]
