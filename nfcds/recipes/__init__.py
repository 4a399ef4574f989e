"""From names and settings to a sampler, with no Hydra: shared by Python and the command line."""
