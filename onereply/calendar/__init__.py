"""Practitioners, their free time, and bookings."""
