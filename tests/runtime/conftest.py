from tests.storage.conftest import saves

__all__ = ["saves"]
