"""Loopback copies of outside services. Each refuses what the real one refuses."""
