"""Parts, their prices under the workshop's rules, fit, import and search."""
