"""Private. The served game: moves, players, skills, rewards and countries."""
