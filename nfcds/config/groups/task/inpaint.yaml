name: inpaint
_target_: nfcds.operators.masking.Inpainting
sigma_y: 0.0
