"""What each release left on disk, kept so that every later one is made to open it."""
