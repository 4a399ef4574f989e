name: low_pass
_target_: nfcds.sampling.filters.LowPass
