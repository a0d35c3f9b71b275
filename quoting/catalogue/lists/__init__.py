"""Price lists: reading suppliers' files, and putting them in force."""
