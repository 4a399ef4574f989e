name: plain
_target_: nfcds.sampling.schedules.FromMeasurement
