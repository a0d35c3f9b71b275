"""What staff see of a request, and what they decide."""
