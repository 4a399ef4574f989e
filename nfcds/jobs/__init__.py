"""Work on a list of images, into a run folder: `restore`, `evaluate` and `score`."""
