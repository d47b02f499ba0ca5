"""Judging a release as published: rules, findings, baselines and reporters."""
