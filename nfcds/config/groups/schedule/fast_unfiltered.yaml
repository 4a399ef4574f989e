name: fast_unfiltered
_target_: nfcds.sampling.schedules.FromMeasurement
