name: perceptual
_target_: nfcds.sampling.schedules.FromMeasurement
