"""The site, the workers and the scheduler, as processes."""
