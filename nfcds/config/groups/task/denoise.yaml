name: denoise
_target_: nfcds.operators.identity.Identity
sigma_y: 0.1
