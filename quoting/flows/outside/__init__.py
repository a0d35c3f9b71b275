"""What other programs may do, through the API or MCP."""
