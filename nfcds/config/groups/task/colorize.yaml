name: colorize
_target_: nfcds.operators.colour.Greyscale
sigma_y: 0.0
