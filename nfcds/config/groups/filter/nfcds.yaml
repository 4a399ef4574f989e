name: nfcds
_target_: nfcds.sampling.filters.NFCDS
