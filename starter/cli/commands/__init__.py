"""One file a command, or a group of them. Each has a Typer `app`, and imports heavy things only when run."""
