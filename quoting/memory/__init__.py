"""The agent's memory: recall, curation, the usage journal and proposals. It alone imports brain."""
