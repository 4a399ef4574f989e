name: dd_nrlg
_target_: nfcds.methods.dd_nrlg.DDNRLG
