"""Suppliers that are asked at the time of the quote, over HTTP or MCP."""
