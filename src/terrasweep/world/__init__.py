"""The engine: keeps a planet's land, its mines and the state of each cell, and spreads floods."""
