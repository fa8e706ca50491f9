"""From a photo or a drawing of a digit to MNIST's form, for `fishbook read` and the site."""
