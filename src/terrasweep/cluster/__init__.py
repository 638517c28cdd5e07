"""Lets several nodes serve one game, on PostgreSQL and NATS. Only a server that is given their URLs imports this."""
