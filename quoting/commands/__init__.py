"""The command line. Like a view, a command parses, calls one function and prints."""
