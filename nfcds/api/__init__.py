"""The Python calls, which the commands and the notebooks use too. `nfcds` exports them all."""
