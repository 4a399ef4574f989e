name: ddim
_target_: nfcds.methods.ddim.DDIM
