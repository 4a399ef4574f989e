"""Running a spec on devices: batching, the loaded networks, and processes."""
