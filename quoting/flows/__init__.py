"""What spans packages: intake, answering, releasing; tasks and commands."""
