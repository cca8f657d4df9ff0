"""The `onereply` command."""

from starter.cli.app import main

__all__ = ["main"]
