"""Mail as bytes in and bytes out. Knows nothing of quotes, the database or the settings."""
