"""Mail as the workshop uses it: letters, the outbox, and what comes in."""
