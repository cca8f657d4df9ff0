"""Each module with a `router` is served."""
