"""A whole installation as one file: making it, restoring it, and moving database through it."""
