"""Images: finding them, reading and writing them, and estimating their noise."""
