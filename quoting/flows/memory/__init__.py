"""The memory's routines that need the model, the queue or the mail."""
