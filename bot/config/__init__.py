"""The settings, and how a YAML file becomes them."""
