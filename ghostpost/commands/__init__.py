"""The commands of `ghostpost`, a module for each concern."""
