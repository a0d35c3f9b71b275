"""Knowing whether a change helped: cases, replays and second looks."""
