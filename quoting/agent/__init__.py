"""The loop, its tools, its limits and the verifier. Nothing here touches the database."""
