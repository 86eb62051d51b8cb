"""Modular Tactical Potato. docs/architecture.md maps the packages."""
