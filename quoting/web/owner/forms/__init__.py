"""Forms over the configuration. They parse; the configuration itself says what is valid."""
