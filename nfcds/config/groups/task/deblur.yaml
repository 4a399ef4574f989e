name: deblur
_target_: nfcds.operators.blur.Blur
sigma_y: 0.0
