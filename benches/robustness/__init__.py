"""Measures how the command refuses input past its limits, and how its loading scales."""
