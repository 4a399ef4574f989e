# The method's own: nfcds for DD-NRLG, none for the baselines.
name: auto
