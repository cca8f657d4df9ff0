"""Tables and queries. Nothing else in the project writes SQL."""
