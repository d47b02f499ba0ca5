"""The Lao script: normalisation, character classes, clusters, and the runs that stay whole."""
