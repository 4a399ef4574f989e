name: ddrm
_target_: nfcds.methods.ddrm.DDRM
