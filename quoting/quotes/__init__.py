"""Priced lines, their revisions and their numbers."""
