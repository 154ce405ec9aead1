"""Each game's wording and art, in a folder named after it."""
