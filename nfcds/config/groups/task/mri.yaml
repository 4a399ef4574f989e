name: mri
_target_: nfcds.operators.physics.MRI
sigma_y: 0.0
