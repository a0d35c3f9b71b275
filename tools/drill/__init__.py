"""The fault drill; see docs/faults.md."""
