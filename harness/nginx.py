"""`deploy/nginx.conf` in a real nginx on loopback, with only its ports and paths changed."""

import socket
import ssl
import subprocess
from pathlib import Path

from harness import programs
from scripts.cluster.programs import Nginx, free_port

_SITE = Path(__file__).parents[1] / "deploy" / "nginx.conf"


class Proxy(Nginx):
    def __init__(self, server):
        super().__init__()
        with socket.create_server(("127.0.0.1", self.port)):  # So that the two differ.
            self.http_port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self._server_port = server.port

    def _site(self):
        self.trust = _certify(self.folder)
        site = _SITE.read_text()
        for theirs, ours in {
            "127.0.0.1:8000 ": f"127.0.0.1:{self._server_port} ",
            "listen 80;": f"listen 127.0.0.1:{self.http_port};",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            "/etc/ssl/terrasweep": str(self.folder),
        }.items():
            assert theirs in site
            site = site.replace(theirs, ours)
        return site


def _certify(folder):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "privkey.pem"]
    names = ["-subj", "/CN=terrasweep test", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [programs.openssl(), "req", "-x509", "-days", "1", *key, *names, "-out", "fullchain.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return ssl.create_default_context(cafile=folder / "fullchain.pem")
