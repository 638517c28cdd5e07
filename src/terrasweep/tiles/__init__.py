"""Private. Pictures and encodings of what a player sees, with no web framework in them."""
