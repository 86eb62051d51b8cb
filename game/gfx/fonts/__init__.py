"""Font files to glyphs, and lines of text to a texture."""
