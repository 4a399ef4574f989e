name: paper
_target_: nfcds.sampling.schedules.Published
