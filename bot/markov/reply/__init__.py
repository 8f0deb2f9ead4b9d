"""Replies: a search for the best walk of the stored bigrams, steered by one of the guides."""
