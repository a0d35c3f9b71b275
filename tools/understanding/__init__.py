"""Measures the shortlist, the verifier and the built-in reader on model-labelled workshops."""
