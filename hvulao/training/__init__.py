"""Recipes, runs and the comparison of systems."""
