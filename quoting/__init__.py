"""Chiffreur, a quoting agent for repair workshops."""
