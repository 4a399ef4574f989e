"""Saved folders, read back: what the Python calls return."""
