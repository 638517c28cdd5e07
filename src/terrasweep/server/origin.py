"""This server's own address, for the few answers that must give an absolute one."""

from starlette.requests import Request

from terrasweep.errors import BadInputError
from terrasweep.settings import HOST


def origin_of(request: Request) -> str:
    """`--public-url`, or else the address as the asker named it, which no cache may then give to another.

    uvicorn has applied a trusted proxy's `X-Forwarded-Proto`.
    """
    if public_url := request.app.state.public_url:
        return str(public_url)
    host = request.headers.get("host", "")
    if not HOST.fullmatch(host):
        raise BadInputError("The Host header must be a host's name or address, with or without a port.")
    return f"{request.scope['scheme']}://{host}"
