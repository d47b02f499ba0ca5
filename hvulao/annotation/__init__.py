"""Growing the corpus: the project store, pre-annotation and the review server."""
