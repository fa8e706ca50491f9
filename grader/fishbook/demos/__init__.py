"""Put the learner's own code to work: `fishbook plot` and `fishbook train`. Packs declare what there is to see."""
