# Dependencies only: jobs import the host's morphbench.
channels: [conda-forge]
dependencies: [python=3.11, pip, cxx-compiler]
