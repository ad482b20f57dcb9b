"""The page: one function that answers its questions, a server and a single file that call it, and `web/`."""
