"""Health, alerts, `doctor` and metrics."""
