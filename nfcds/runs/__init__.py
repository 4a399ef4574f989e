"""One run: image files, scores, the Lightning loop and the run folder."""
