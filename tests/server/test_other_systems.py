"""Real servers, on a system that is made to answer as another would."""

import os
import subprocess
import sys

import pytest

from harness.answers import assert_sentence
from harness.server import Server

AS_MACOS = """
import resource, sys
import terrasweep.server.serve

limits = [256, resource.RLIM_INFINITY]

def set_limits(_, wanted):
    if not 0 <= wanted[0] <= 10240:
        raise ValueError("current limit exceeds maximum limit")
    limits[:] = wanted
    print("Open files:", wanted[0])

sys.platform, resource.getrlimit, resource.setrlimit = "darwin", lambda _: tuple(limits), set_limits
"""
AS_AN_UNKNOWN_USER = "import pwd; pwd.getpwuid = {}.__getitem__"
WITH_FEW_KERNELS = "; from terrasweep.runtime import warm_up; warm_up.HALVES = [warm_up.HALVES[1][:1]]"
"""Those that load a map show that kernels need no folder. Compiling all takes half a minute."""


def command_after(setup):
    return [sys.executable, "-c", f"{setup}\nfrom terrasweep.cli import main; main()"]


def environment_with(**variables):
    homely = ("HOME", "XDG_", "NUMBA_CACHE_DIR")
    return {name: value for name, value in os.environ.items() if not name.startswith(homely)} | variables


def test_the_server_takes_the_open_files_that_macos_will_give(tmp_path):
    with Server(tmp_path, command=command_after(AS_MACOS)) as server:
        assert "Open files: 8192" in server.greeting


@pytest.mark.parametrize("home", [{}, {"HOME": os.devnull}], ids=["none", "unwritable"])
def test_with_no_home_the_server_asks_for_a_data_folder(tmp_path, home):
    command = [*command_after(AS_AN_UNKNOWN_USER), "serve", "--port", "0"]
    done = subprocess.run(command, env=environment_with(**home), cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert_sentence(done.stderr.removesuffix("\n"))
    assert "give --data-dir" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_with_no_home_a_node_needs_no_folder_and_says_how_to_keep_its_kernels(tmp_path, postgres, nats):
    urls = "--database-url", postgres.new_database(), "--nats-url", nats.url
    command = [*command_after(AS_AN_UNKNOWN_USER + WITH_FEW_KERNELS), "serve", "--port", "0", *urls]
    with subprocess.Popen(command, env=environment_with(), cwd=tmp_path, stdout=subprocess.PIPE, text=True) as node:
        try:
            assert "NUMBA_CACHE_DIR" in node.stdout.readline()
            assert "Terrasweep is at" in node.stdout.readline()
        finally:
            node.kill()
    assert list(tmp_path.iterdir()) == []
