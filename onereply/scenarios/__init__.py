"""Scripted conversations that gate a publish."""
