"""What code can tell from a customer's words, for the shortlist, the reader and the verifier."""
