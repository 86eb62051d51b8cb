"""SDL, input devices, the offscreen context and the process."""
