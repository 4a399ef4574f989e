name: tomography
_target_: nfcds.operators.physics.Tomography
sigma_y: 0.0
