"""Trade packs: all that knows a trade is data under `packs/`, one folder each."""
