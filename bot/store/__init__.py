"""All of the bot's SQL. Most functions take an open connection, so the caller decides where a transaction ends."""
