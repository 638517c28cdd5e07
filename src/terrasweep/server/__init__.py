"""Private. The HTTP routes and the live socket. Their public contract is `docs/api.md`."""
