"""A list of people, as a spreadsheet or a directory exports it. Start at `reading`."""
