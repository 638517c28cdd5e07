"""Private. The served game: what a player can ask for, and the pace at which it happens."""
