pytest_plugins = ["tests.support.databases", "tests.support.program", "tests.support.servers"]
