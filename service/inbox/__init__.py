"""Storing what comes in, and ruling on it."""
