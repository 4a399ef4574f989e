name: sr
_target_: nfcds.operators.downsampling.Downsampling
sigma_y: 0.0
