"""Runs Blackwell kernels on Hopper: rewrites their PTX to call the model in `device/`.

This part travels in bundles, so it imports only the standard library.
"""

EMULATED_ARCHITECTURE, HOST_ARCHITECTURE = "sm100", "sm90"
MODEL_FAULT, SUSPECT_DESCRIPTOR = "model-fault", "suspect-descriptor"
"""The faults that only the model can report."""
