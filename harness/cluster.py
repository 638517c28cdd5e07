"""Real nodes on a real PostgreSQL and NATS."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from harness.commands import output_of
from harness.homeland import Digger, homeland_server
from harness.server import Planet, Server, children_of, wait_until
from scripts.cluster.programs import Balancer, Nats, Postgres


class Cluster(NamedTuple):
    postgres: Postgres
    nats: Nats
    database_url: str
    nodes: list[Server]
    balancer: Balancer

    def owner_and_other(self):
        """Of two nodes, when only one world is being played."""
        wait_until(lambda: sum(node.metric("owned_worlds") for node in self.nodes) == 1)
        return sorted(self.nodes, key=lambda node: -node.metric("owned_worlds"))


@contextmanager
def cluster_on(postgres, nats, database_url, folder, *arguments, **options):
    """Its two nodes start together."""
    urls = "--database-url", database_url, "--nats-url", nats.url
    nodes = [Server(folder / "unused", *urls, *arguments, **options) for _ in range(2)]
    with ExitStack() as stack:
        with ThreadPoolExecutor() as threads:
            list(threads.map(stack.enter_context, nodes))
        balancer = stack.enter_context(Balancer([node.port for node in nodes]))
        yield Cluster(postgres, nats, database_url, nodes, balancer)


def homeland_cluster(postgres, nats, folder, *arguments, has_districts=False, **options):
    """The homeland's first season, migrated from its data folder."""
    alone, database_url = homeland_server(folder, has_districts=has_districts), postgres.new_database()
    output_of("migrate", "--data-dir", alone.data_dir, "--database-url", database_url)
    return cluster_on(postgres, nats, database_url, folder, *alone.arguments, *arguments, **options)


@contextmanager
def frozen(program):
    """With its children, as PostgreSQL has one for each connection."""
    pid = program.process.pid
    with ExitStack() as thaw:

        def freeze(process):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGSTOP)
                thaw.callback(os.kill, process, signal.SIGCONT)

        freeze(pid)
        for child in children_of(pid):
            freeze(child)
        yield


def through(node, planet):
    """The same player and world, by way of that node."""
    client = node.client()
    client.headers["Authorization"] = planet.client.headers["Authorization"]
    return Planet(client, planet.id)


def landed(node, ground, name="Ada"):
    digger = Digger(node, name)
    digger.move("reveal", *ground.take("zero"))
    return digger
