"""Crews play the obvious moves on a player's own planet, and leave knots where they are stuck."""
