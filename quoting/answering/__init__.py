"""A request's way: intake, the agent's run, sending, consent and expiry."""
