"""The Hydra groups, and the table of built-in values."""
