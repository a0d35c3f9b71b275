"""Talking to a model host."""
