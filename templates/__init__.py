"""Jinja templates, static files and translations, with one folder for each game."""
