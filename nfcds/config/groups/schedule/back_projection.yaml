name: back_projection
_target_: nfcds.sampling.schedules.BackProjection
