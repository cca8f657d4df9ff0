"""Attachments: fetched, stored and read as text."""
