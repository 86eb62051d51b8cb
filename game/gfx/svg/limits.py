"""Parses an SVG file and rejects one that exceeds a limit, before the renderer sees it."""

import re
import struct
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes
from xml.parsers import expat

from game.core.errors import UserError

MAX_SVG_BYTES = 4_000_000
MAX_SVG_SIDE_PX = 2048
MAX_SVG_DEPTH = 200
MAX_SVG_ELEMENTS = 100_000
MAX_EMBEDDED_PIXELS = 25_000_000

LENGTH_PATTERN = re.compile(r"([+-]?[\d.]+(?:[eE][+-]?\d+)?)(.*)", re.DOTALL)
UNIT_PX = {
    "": 1,
    "px": 1,
    "pt": 4 / 3,
    "pc": 16,
    "em": 16,
    "ex": 8,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
}
URL_REFERENCE_PATTERN = re.compile(r"""url\(\s*["']?#([^\s"'()]+)""")
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
DEPTH_MESSAGE = f"elements and references are nested deeper than the limit of {MAX_SVG_DEPTH} levels"
ELEMENT_MESSAGE = f"has more than the limit of {MAX_SVG_ELEMENTS:,} elements, counting each reuse"


class SvgError(UserError):
    def __init__(self, file: Path, message: str) -> None:
        super().__init__(f"{file}: {message}")
        self.file, self.message = file, message


class SvgDocument(NamedTuple):
    file: Path
    source: bytes
    """The SVG text, encoded as UTF-8."""
    width_px: float
    height_px: float
    embedded_pixel_count: int


class _LimitError(Exception):
    pass


@dataclass(slots=True, eq=False)
class _Element:
    tag: str
    attributes: dict[str, str]
    children: list[_Element] = field(default_factory=list)

    def get_links(self) -> Iterator[str]:
        return (value for name, value in self.attributes.items() if name.endswith("href"))


def load_svg(file: Path) -> SvgDocument:
    """Load `file`. Raise `SvgError` if it is unreadable or exceeds a limit."""
    try:
        if not file.is_file():
            raise _LimitError("not a plain file")
        if file.stat().st_size > MAX_SVG_BYTES:
            raise _LimitError(f"larger than the limit of {MAX_SVG_BYTES:,} bytes")
        source = file.read_text(encoding="utf-8-sig")
        elements = _parse_elements(source)
        embedded_pixel_count = _count_embedded_pixels(elements)
        _check_expansion(elements)
        return SvgDocument(file, source.encode(), *_compute_size(elements[0]), embedded_pixel_count)
    except _LimitError as error:
        raise SvgError(file, str(error)) from None
    except (OSError, ValueError, expat.ExpatError) as error:
        raise SvgError(file, f"not a readable SVG: {error}") from None


def _parse_elements(source: str) -> list[_Element]:
    """Return every element in document order. Parsing stops at the first exceeded limit."""
    elements: list[_Element] = []
    stack = [_Element("", {})]

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        element = _Element(tag.rpartition(" ")[2], attributes)
        stack[-1].children.append(element)
        elements.append(element)
        if len(stack) > MAX_SVG_DEPTH:
            raise _LimitError(DEPTH_MESSAGE)
        if len(elements) > MAX_SVG_ELEMENTS:
            raise _LimitError(ELEMENT_MESSAGE)
        stack.append(element)

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = start_element, lambda _: stack.pop()
    # By default, entities may expand a document of 4 MB to 400 MB.
    parser.SetBillionLaughsAttackProtectionMaximumAmplification(2)
    parser.Parse(source, True)
    return elements


def _count_embedded_pixels(elements: list[_Element]) -> int:
    """Return the total pixel count of embedded PNGs.

    Reject external links, since the renderer would open any file that an image references.
    """
    pixel_count = 0
    for link in (link for element in elements for link in element.get_links() if not link.startswith("#")):
        if not link.startswith("data:image/png"):
            raise _LimitError(f"it links to '{link[:60]}': embed pictures as PNG instead")
        header, _, payload = link.partition(",")
        data = unquote_to_bytes(payload)
        if header.rstrip().lower().endswith("base64"):
            data = b64decode(data + b"==")
        if not data.startswith(PNG_SIGNATURE) or len(data) < 24:
            raise _LimitError("a data:image/png link does not contain a PNG")
        width, height = struct.unpack_from(">II", data, 16)
        pixel_count += width * height
    if pixel_count > MAX_EMBEDDED_PIXELS:
        raise _LimitError(f"embeds {pixel_count:,} pixels of PNG, and the limit is {MAX_EMBEDDED_PIXELS:,}")
    return pixel_count


def _check_expansion(elements: list[_Element]) -> None:
    """Check the depth and element count of the tree with all references expanded.

    Each `use`, pattern, mask, clip path, marker and filter is instantiated.
    """
    targets = {
        element.attributes["id"]: element
        for element in reversed(elements)
        if "id" in element.attributes and not element.tag.endswith("Gradient")
    }
    sizes: dict[_Element, tuple[int, int]] = {}

    def measure_subtree(element: _Element, depth: int) -> tuple[int, int]:
        """Return the element count and the height of the expanded subtree."""
        if element not in sizes and depth <= MAX_SVG_DEPTH:
            # The renderer drops a circular reference, so one adds nothing.
            sizes[element] = 0, 0
            names = [link[1:] for link in element.get_links()]
            names += URL_REFERENCE_PATTERN.findall(" ".join(element.attributes.values()))
            children = [] if element.tag == "defs" else element.children
            count, height = 1, 1
            for child in (*children, *(targets[name] for name in names if name in targets)):
                child_count, child_height = measure_subtree(child, depth + 1)
                count, height = count + child_count, max(height, child_height + 1)
            sizes[element] = count, height
        count, height = sizes.get(element, (1, 1))
        if depth + height - 1 > MAX_SVG_DEPTH:
            raise _LimitError(DEPTH_MESSAGE)
        if count > MAX_SVG_ELEMENTS:
            raise _LimitError(ELEMENT_MESSAGE)
        return count, height

    measure_subtree(elements[0], 1)


def _compute_size(root: _Element) -> tuple[float, float]:
    """Return the width and height in pixels.

    A missing dimension is derived from the other and the aspect ratio of `viewBox`.
    """
    view_box = root.attributes.get("viewBox", "").replace(",", " ").split()[2:] or ["0", "0"]
    view_width, view_height = map(float, view_box)
    width = _parse_length(root.attributes.get("width", ""), view_width)
    height = _parse_length(root.attributes.get("height", ""), view_height)
    if width is None:
        width = height * view_width / view_height if height and view_height else view_width
    if height is None:
        height = width * view_height / view_width if view_width else 0
    for side, length in (("width", width), ("height", height)):
        if not 1 <= round(length, 3) <= MAX_SVG_SIDE_PX:
            raise _LimitError(f"its {side} must be from 1 to {MAX_SVG_SIDE_PX} pixels, not {length:,.0f}")
    return width, height


def _parse_length(text: str, full_length_px: float) -> float | None:
    """Return the length in pixels, or None for `auto` or a missing attribute."""
    if not (match := LENGTH_PATTERN.fullmatch(text.strip())):
        return None
    return float(match[1]) * (full_length_px / 100 if match[2] == "%" else UNIT_PX.get(match[2], 0))
