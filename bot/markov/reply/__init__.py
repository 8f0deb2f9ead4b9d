"""Composing a reply: a beam search over the stored bigrams, in which a guide (see `guides`) scores each step."""
