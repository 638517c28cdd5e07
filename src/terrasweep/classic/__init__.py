"""Private. The classic game. `web/classic/rules` is the same in JavaScript, and shared vectors hold them together."""
