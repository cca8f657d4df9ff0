"""The stages of a turn, as plain async functions."""
