"""Putting a workshop in place: its file, its starter, its levies, its mailbox, and the demo."""
