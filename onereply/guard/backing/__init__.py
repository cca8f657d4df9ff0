"""Which sources may back each kind of fact."""
