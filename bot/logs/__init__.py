"""Log files and prose to Messages."""
