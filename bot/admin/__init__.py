"""An operator's jobs on a whole database: renaming, merging, backing up, restoring and exporting."""
