pytest_plugins = ["tests.support.program", "tests.support.servers", "tests.support.databases", "tests.support.twitch"]
