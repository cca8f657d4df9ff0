"""Metrics, traces and logs, none of which holds a customer's words."""
