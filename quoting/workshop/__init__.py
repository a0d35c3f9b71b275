"""The workshop's people and its versioned configuration."""
