"""Chat services, one adapter each."""
