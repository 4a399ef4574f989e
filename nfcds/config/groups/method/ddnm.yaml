name: ddnm
_target_: nfcds.methods.ddnm.DDNM
