"""A customer's data: finding, exporting and erasing it, and how long it is kept."""
