name: fast
_target_: nfcds.sampling.schedules.FromMeasurement
