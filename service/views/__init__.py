"""What one reader may see. Templates and the API get these, never a game's state."""
