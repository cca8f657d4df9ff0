"""What model calls cost, and how much may be spent."""
