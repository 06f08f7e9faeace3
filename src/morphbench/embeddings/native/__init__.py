"""The built-in trainer, for every view, bag of units and objective: a Numba kernel, and a Triton one for GPUs."""
