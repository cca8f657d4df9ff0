"""The embedded stack: the Temporal dev server, a worker and the HTTP server in one command."""
