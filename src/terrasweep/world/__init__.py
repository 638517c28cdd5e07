"""Private. The engine: land, mines, the state of each cell, and floods."""
