"""The agent's runs as stored work: whose turn it is, the model host, the budget and the ledger."""
