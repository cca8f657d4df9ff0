"""Export, erasure and retention of what is held about a customer."""
