"""What travels between the server and its clients, described once for both and for OpenAPI.

Private, except for the names that `terrasweep.client` passes on. Nothing here needs the engine.
"""
