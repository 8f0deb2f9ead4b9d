"""The live bot's behaviour: what it learns, and which messages it answers. This package has no sockets or SQL."""
