"""Results for people: pages, exported tables and W&B."""
