"""Sweeps: searching settings with Optuna, and turning the winners into a preset."""
