"""Work that goes on between requests: leases, periodic threads, locks and heartbeats."""
