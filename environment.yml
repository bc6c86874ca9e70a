# From the top of the repository: conda env create -f environment.yml
name: facesr
channels: [conda-forge, nodefaults]
dependencies:
  - python >=3.11,<3.14
  - filelock >=3.12
  - hydra-core >=1.3.2,<1.4
  - matplotlib-base >=3.9
  - numba >=0.60
  - numpy >=2.0
  - pandas >=2.2.2
  - pillow >=11.3
  - platformdirs >=4
  - pooch >=1.8
  - pydantic >=2.11
  - scikit-image >=0.24
  - scikit-learn >=1.5
  - scipy >=1.13
  - tqdm >=4.66
  - pip
  - pip:
      - --editable .  # Brings Snakemake and the ORL faces, which conda-forge lacks.
