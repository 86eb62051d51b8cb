"""Services shared by the scenes: content, mods, audio, autosave and hot reload."""
