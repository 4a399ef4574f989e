name: ddpg
_target_: nfcds.methods.ddpg.DDPG
