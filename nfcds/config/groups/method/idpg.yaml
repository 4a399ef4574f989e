name: idpg
_target_: nfcds.methods.idpg.IDPG
