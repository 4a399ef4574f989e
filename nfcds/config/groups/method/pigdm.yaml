name: pigdm
_target_: nfcds.methods.pigdm.PiGDM
