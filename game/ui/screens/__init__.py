"""Menus and other full-window screens."""
