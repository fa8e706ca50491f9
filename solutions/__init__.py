"""Exercises for readers of Deep Learning from Scratch."""
