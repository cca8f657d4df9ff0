"""Payment links, and what a payment unlocks."""
