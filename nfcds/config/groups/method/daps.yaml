name: daps
_target_: nfcds.methods.daps.DAPS
