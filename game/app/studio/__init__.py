"""`potato studio`: a live scene, with panels that tune the game and save to its source files."""
