"""Letters, and their delivery."""
