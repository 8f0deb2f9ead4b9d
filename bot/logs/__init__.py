"""Reading files as Messages: chat logs, plain text, JSON exports and other programs' databases.

`files.find_logs` lists the files, and `reader.read` reads one. This package knows nothing of the brain.
"""
