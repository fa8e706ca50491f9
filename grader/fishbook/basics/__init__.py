"""What every layer may use: errors, words, paths and whole files. Nothing here imports NumPy."""
