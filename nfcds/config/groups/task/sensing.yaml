name: sensing
_target_: nfcds.operators.sensing.Sensing
sigma_y: 0.0
