"""Importing this does what every server does first. `forks.py` has it done once, in the process that it forks."""

import gc
import importlib

from terrasweep.kernels.jit import runs_from_cache
from terrasweep.runtime.warm_up import warm_up

for _module in ("cli", "server.serve", "cluster.node", "storage.postgres"):
    importlib.import_module(f"terrasweep.{_module}")
importlib.import_module("alembic.command")
runs_from_cache(warm_up)
gc.freeze()  # Or a fork's first collection would copy every page.
