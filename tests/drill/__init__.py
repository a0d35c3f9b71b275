"""The fault drill: real processes and servers, broken on purpose while customers write."""
