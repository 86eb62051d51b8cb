"""Renders the sprites and pictures of mods, within limits on all of them together. Needs no OpenGL."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PIL import Image

from game.gfx.packing import MAX_MOD_ATLAS_HEIGHT, AtlasLayout, AtlasPatch
from game.gfx.svg.limits import MAX_SVG_BYTES, SvgDocument, SvgError, load_svg
from game.gfx.svg.renderer import PICTURE_ZOOM, SPRITE_ZOOM, RenderResult, SvgRenderer

MAX_FILE_COUNT = 8000
MAX_TOTAL_BYTES = 32_000_000
MAX_TOTAL_SECONDS = 30
MAX_TOTAL_PIXELS = {"sprites": 80_000_000, "pictures": 24_000_000}
"""The sum of width times height, before the zoom."""
ZOOM_BY_KIND = {"sprites": SPRITE_ZOOM, "pictures": PICTURE_ZOOM}

type ErrorHandler = Callable[[SvgError], None]
"""Receives the error of one file, after which the other files are processed. Exceeded totals are raised."""

_render_cache: dict[tuple[bytes, float], RenderResult] = {}
"""Keyed by source and zoom. Validation fills it, so that the game does not render the same files again."""


def raise_error(error: SvgError) -> None:
    raise error


def clear_render_cache() -> None:
    _render_cache.clear()


def select_effective_files(files: Sequence[Path]) -> list[Path]:
    """Return `files`, keeping only the last of those with the same stem."""
    return list({file.stem: file for file in files}.values())


def load_sprites(
    files: Sequence[Path], layout: AtlasLayout, on_error: ErrorHandler = raise_error
) -> list[AtlasPatch]:
    """Render `files` and allocate them in `layout`."""
    patches = []
    for file, image in render_files(select_effective_files(files), "sprites", on_error):
        if not (patch := layout.allocate_sprite(file.stem, image)):
            size = f"{layout.width:,} by {MAX_MOD_ATLAS_HEIGHT:,} pixels"
            raise SvgError(file, f"the sprites of all mods do not fit the limit of {size} in the atlas")
        patches.append(patch)
    return patches


def load_pictures(files: Sequence[Path]) -> dict[str, Image.Image]:
    return {file.stem: image for file, image in render_files(select_effective_files(files), "pictures")}


def render_files(
    files: Sequence[Path], kind_name: str, on_error: ErrorHandler = raise_error
) -> Iterator[tuple[Path, Image.Image]]:
    """Render `files`, yielding one image at a time to bound memory.

    `kind_name` is `sprites` or `pictures`.
    """
    total_seconds, zoom = 0.0, ZOOM_BY_KIND[kind_name]
    with SvgRenderer() as renderer:
        for document in _load_documents(files, kind_name, on_error):
            if (key := (document.source, zoom)) not in _render_cache:
                try:
                    _render_cache[key] = renderer.render_document(document, zoom)
                except SvgError as error:
                    on_error(error)
                    # Each further failure could cost another timeout.
                    return
            result = _render_cache[key]
            total_seconds += result.cpu_seconds
            _check_total(document.file, kind_name, total_seconds, MAX_TOTAL_SECONDS, "s of rendering")
            yield document.file, result.decode_image()


def _load_documents(files: Sequence[Path], kind_name: str, on_error: ErrorHandler) -> list[SvgDocument]:
    byte_count, pixel_count, documents = 0, 0.0, []
    for file_count, file in enumerate(files, start=1):
        byte_count += min(file.stat().st_size, MAX_SVG_BYTES) if file.is_file() else 0
        _check_total(file, kind_name, file_count, MAX_FILE_COUNT, "files")
        _check_total(file, kind_name, byte_count, MAX_TOTAL_BYTES, "bytes")
    for file in files:
        try:
            document = load_svg(file)
        except SvgError as error:
            on_error(error)
            continue
        pixel_count += document.width_px * document.height_px
        _check_total(file, kind_name, pixel_count, MAX_TOTAL_PIXELS[kind_name], "pixels")
        documents.append(document)
    return documents


def _check_total(file: Path, kind_name: str, total: float, limit: int, unit: str) -> None:
    if total > limit:
        raise SvgError(file, f"the {kind_name} of all mods together exceed the limit of {limit:,} {unit}")
