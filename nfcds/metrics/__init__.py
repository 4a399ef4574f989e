"""The list of scores, distances between sets, and paired statistics."""
