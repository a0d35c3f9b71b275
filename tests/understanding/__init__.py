"""Measures how well requests are understood. Run `python -m tests.understanding --help`."""
