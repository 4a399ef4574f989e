name: jpeg
_target_: nfcds.operators.jpeg.JPEG
sigma_y: 0.0
