"""Segmenters and taggers."""
