"""Sending notices by Web Push and to chat hooks."""
