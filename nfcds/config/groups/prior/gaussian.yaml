name: gaussian
_target_: nfcds.priors.gaussian.GaussianPrior
