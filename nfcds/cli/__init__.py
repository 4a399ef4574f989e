"""The command line: parsing, printing and signals. All the work is `nfcds.api`'s."""
