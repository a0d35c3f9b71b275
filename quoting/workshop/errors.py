class Refused(Exception):
    """Something that a person asked for cannot be done. The message is for them, and names why."""
