name: red_diff
_target_: nfcds.methods.red_diff.REDDiff
