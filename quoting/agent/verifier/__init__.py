"""Decides whether a submitted quote is wrong, doubtful or sound."""
