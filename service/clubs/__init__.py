"""Clubs and their seasons. They start and watch matches, which know nothing of them."""
