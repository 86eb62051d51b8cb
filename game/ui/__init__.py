"""Layout, theme, widgets and screens. Reads the run and returns commands."""
