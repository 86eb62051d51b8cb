"""The console: its parser, interpreter and commands."""
