"""Runs Blackwell kernels on Hopper: rewrites their PTX to call the model in `device/`.

This part travels in bundles, so it imports only the standard library.
"""
