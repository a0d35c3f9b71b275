"""Customers' data: finding, exporting and erasing it. See docs/personal-data.md."""
