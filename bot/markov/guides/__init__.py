"""Guides score the steps of the search for a reply. Some are built in, and one uses a pretrained language model."""
