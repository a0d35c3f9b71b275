"""Running an installation: its processes and their tasks, backups and monitoring."""
