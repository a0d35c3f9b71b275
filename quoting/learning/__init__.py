"""The memory's published copy, the usage journal and the proposals. Only this imports `brain`."""
