"""What other programs can do with a token or over MCP."""
