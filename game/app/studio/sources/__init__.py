"""Buffers, validates, previews and saves edits to source files. This package does no drawing."""
