"""What may be learned, and what may be said."""
