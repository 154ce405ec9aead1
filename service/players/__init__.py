"""Finding a player, signing in, and redacting one who is erased."""
