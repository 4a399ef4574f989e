# micromamba create -f environment.yml, from the root of the checkout.
# PyTorch no longer publishes conda packages, so the dependencies come from pyproject.toml by pip.
name: nfcds
channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - --editable .[cluster,dashboard]
