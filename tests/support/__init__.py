"""Real servers and users on loopback, for tests."""
