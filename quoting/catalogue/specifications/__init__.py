"""Typed facts, read by the same code from suppliers' labels and from customers' words."""
