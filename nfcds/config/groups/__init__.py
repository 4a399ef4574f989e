"""The Hydra groups: a file per built-in option."""
