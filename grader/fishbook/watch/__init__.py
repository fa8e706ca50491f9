"""`fishbook watch`: check on every save.

`loop` ties the parts together. The learner's code runs in a second process, the `worker`, so that nothing it does can
freeze the keys or spoil the terminal. The engine's `Memory` spares it the checks that a save cannot have changed.
"""
