"""A Message in, replies out: what is learned, what is answered and what may be said. No sockets and no SQL."""
