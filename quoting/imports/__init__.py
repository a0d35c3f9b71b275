"""Price lists that arrive by a page or a watched folder, as work for a worker."""
