"""The only SQL. Functions take an open connection, so the caller decides what is one transaction."""
