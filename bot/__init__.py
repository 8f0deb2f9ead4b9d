"""blether: an IRC chatbot driven by a Markov chain."""
