"""The page: HTML that is made on the server, and works without its small script."""
