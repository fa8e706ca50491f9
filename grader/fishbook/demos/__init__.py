"""Put the learner's own code to work: `fishbook plot` and `fishbook train`.

A chapter declares its pictures in its `pictures.py` and its training run in its `training.py`. Either may be absent.
"""
