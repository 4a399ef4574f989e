name: spectrum
_target_: nfcds.sampling.filters.Spectrum
