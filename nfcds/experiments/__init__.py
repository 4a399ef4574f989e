"""Experiments: a table of evaluations, with claims about its rows."""
