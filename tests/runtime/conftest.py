from tests.storage.conftest import database, saves

__all__ = ["database", "saves"]
