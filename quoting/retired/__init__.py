"""Released migrations of apps that are gone. Their tables now belong to other packages."""
