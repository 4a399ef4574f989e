name: none
_target_: nfcds.sampling.filters.Shaping
