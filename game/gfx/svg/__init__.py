"""Rasterises SVG files within limits."""
