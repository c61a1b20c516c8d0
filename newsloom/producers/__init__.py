"""The command line, the HTTP API and the page: translate input, call the client, format output."""
