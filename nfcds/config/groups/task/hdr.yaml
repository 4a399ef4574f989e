name: hdr
_target_: nfcds.operators.hdr.HDR
sigma_y: 0.0
