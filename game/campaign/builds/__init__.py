"""Builds and build codes."""
