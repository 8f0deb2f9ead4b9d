"""Reading files as Messages: chat logs, plain text, JSON exports and other programs' databases.

`files.find_logs` lists the files, and `reader.read` reads a file. This package neither filters nor stores messages.
"""
