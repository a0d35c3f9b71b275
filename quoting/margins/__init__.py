"""What deliveries really cost, set against what the rules predicted."""
