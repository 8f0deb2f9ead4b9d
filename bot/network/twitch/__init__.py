"""Twitch chat: IRC with tags in place of modes, tokens in place of passwords, and limits of its own."""
