"""The settings, and the code that reads them from a YAML file."""
