"""The chain: tokens, walks, replies and probabilities. It knows no SQL and no IRC."""
