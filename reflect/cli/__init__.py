"""The command line: parse input, call one operation, format the answer."""
