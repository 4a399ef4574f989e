name: diffpir
_target_: nfcds.methods.diffpir.DiffPIR
