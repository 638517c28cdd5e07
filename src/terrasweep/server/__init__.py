"""Serves the HTTP routes, the sockets and the page. The public contract is `docs/api.md`."""
