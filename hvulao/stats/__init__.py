"""Corpus tables and figures."""
