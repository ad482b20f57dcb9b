"""The command line: it parses, calls the library and renders the result. It does no mathematics."""
