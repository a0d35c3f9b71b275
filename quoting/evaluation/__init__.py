"""How well the agent does: cases, replay and grading."""
