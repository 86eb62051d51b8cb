"""Atlas, batches, text and particles. The only importer of moderngl; has no game-specific code."""
