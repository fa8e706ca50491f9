"""Content: each chapter has its checks, mistakes, hints and pictures. The other files here are shared by them."""
