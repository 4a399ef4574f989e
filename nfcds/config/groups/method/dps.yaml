name: dps
_target_: nfcds.methods.dps.DPS
