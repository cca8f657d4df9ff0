"""The whole guarded turn, beside Pydantic AI's bare loop on the same Temporal server."""
