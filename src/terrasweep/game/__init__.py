"""Plays the served game on top of the engine: its rules, moves, players, skills, rewards and areas."""
