"""The owner's figures, and what needs their attention."""
