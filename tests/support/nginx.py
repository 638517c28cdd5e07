"""`deploy/nginx.conf` in a real nginx on loopback, with only its ports and paths changed."""

import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support import programs
from tests.support.server import wait_until

_SITE = Path(__file__).parents[2] / "deploy" / "nginx.conf"
_MAIN = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    include site.conf;
}
"""


class Proxy(NamedTuple):
    http_port: int
    https_port: int
    trust: ssl.SSLContext

    @property
    def url(self):
        return f"https://127.0.0.1:{self.https_port}"


def _certify(folder):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "privkey.pem"]
    names = ["-subj", "/CN=terrasweep test", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [programs.openssl(), "req", "-x509", "-days", "1", *key, *names, "-out", "fullchain.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return ssl.create_default_context(cafile=folder / "fullchain.pem")


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx_before(server, folder):
    command = [programs.nginx(), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        proxy = Proxy(one.getsockname()[1], other.getsockname()[1], _certify(folder))
    site = _SITE.read_text()
    for theirs, ours in {
        "127.0.0.1:8000 ": f"127.0.0.1:{server.port} ",
        "listen 80;": f"listen 127.0.0.1:{proxy.http_port};",
        "listen 443 ": f"listen 127.0.0.1:{proxy.https_port} ",
        "/etc/ssl/terrasweep": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    (folder / "site.conf").write_text(site)
    (folder / "nginx.conf").write_text(_MAIN)
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: process.poll() is not None or _is_listening(proxy.https_port))
            assert process.poll() is None, (folder / "error.log").read_text()
            yield proxy
        finally:
            process.terminate()
