name: generate
_target_: nfcds.operators.identity.Nothing
sigma_y: 0.0
