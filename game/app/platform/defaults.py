"""Defaults that the command line and the window share."""

DEFAULT_WINDOW_SIZE = 1280, 720
