"""Window, controls, loop and command line."""
