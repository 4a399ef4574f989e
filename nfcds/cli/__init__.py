"""Argument handling only."""
