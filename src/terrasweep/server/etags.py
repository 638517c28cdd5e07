"""Lets a browser keep an answer, and ask whether it still holds."""

import hashlib

from starlette.requests import Request


def etag_of(content: bytes) -> str:
    return f'"{hashlib.sha256(content).hexdigest()[:16]}"'


def revalidating(etag: str) -> dict[str, str]:
    """Returns the headers of an answer that a browser must ask about before it reuses it."""
    return {"ETag": etag, "Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}


def is_held(request: Request, etag: str) -> bool:
    """Whether the asker has the answer with that tag already."""
    held = request.headers.get("if-none-match", "")
    return etag in held or held == "*"
