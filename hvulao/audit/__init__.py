"""Judging the annotation itself: guidelines, consistency, concordance, agreement and differences."""
