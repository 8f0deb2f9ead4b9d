"""What scores the steps of the search for a reply: the default guide, or a pretrained language model."""
