name: one_pass
_target_: nfcds.sampling.schedules.OnePass
