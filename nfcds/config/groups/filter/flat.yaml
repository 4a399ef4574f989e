name: flat
_target_: nfcds.sampling.filters.Flat
