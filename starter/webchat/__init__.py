"""The public web chat: its page, its widget and the WordPress plug-in."""
