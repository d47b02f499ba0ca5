"""Scoring segmentations and tags: metrics, intervals and error analysis."""
