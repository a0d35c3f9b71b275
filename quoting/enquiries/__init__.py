"""Customers, their messages and their photos."""
