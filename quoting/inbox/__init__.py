"""Mail that arrives, into enquiries."""
