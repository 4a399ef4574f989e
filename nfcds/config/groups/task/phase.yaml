name: phase
_target_: nfcds.operators.phase.Phase
sigma_y: 0.0
