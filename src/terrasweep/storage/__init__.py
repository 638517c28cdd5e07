"""Private. Saved players, masks and planets. Every call here blocks, so the server makes them in threads."""
