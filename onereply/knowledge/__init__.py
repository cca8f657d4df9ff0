"""Knowledge bases: documents read, chunked and searched."""
