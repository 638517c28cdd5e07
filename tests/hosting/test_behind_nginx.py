from contextlib import ExitStack
from itertools import count

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from harness.answers import assert_refused
from harness.homeland import CONTINENT_CHUNKS, SEA, Ground, homeland_server
from harness.live import Live
from harness.nginx import Proxy
from harness.programs import running
from harness.refusals import allowed_before_429

PLAYERS_BURST = 3
HOSTS = count(2)
ELSEWHERE = "https://elsewhere.example"


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    flags = ["--trusted-proxy=127.0.0.1", f"--limit=players_burst={PLAYERS_BURST}", "--limit=players_an_hour=1"]
    with homeland_server(folder, *flags, limited=True) as server, running(Proxy(server)) as nginx:
        yield nginx


@pytest.fixture
def new_browser(proxy):
    """Each comes from a loopback address of its own."""

    def make():
        transport = httpx.HTTPTransport(verify=proxy.trust, local_address=f"127.0.0.{next(HOSTS)}")
        client = httpx.Client(base_url=proxy.url, transport=transport, headers={"Origin": proxy.url}, timeout=60)
        return browsers.enter_context(client)

    with ExitStack() as browsers:
        yield make


def test_the_page_and_its_tiles_come_over_tls_with_their_headers(new_browser):
    browser = new_browser()
    page, tile = browser.get("/"), browser.get("/tiles/earth/mid/0/0.png")
    assert 'id="map"' in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert page.headers["strict-transport-security"].startswith("max-age=")
    assert browser.get(tile.url, headers={"If-None-Match": tile.headers["etag"]}).status_code == 304


def test_map_clients_are_given_the_proxys_address_whatever_header_they_send(proxy, new_browser):
    browser, forged = new_browser(), {"X-Forwarded-Proto": "http", "X-Forwarded-Host": "elsewhere.example"}
    (template,) = browser.get("/xyz/earth/tilejson.json", headers=forged).json()["tiles"]
    assert template == f"{proxy.url}/xyz/earth/{{z}}/{{x}}/{{y}}.png"
    assert browser.get(template.format(z=0, x=0, y=0)).headers["access-control-allow-origin"] == "*"


def test_a_chat_is_given_the_proxys_address_for_a_picture(proxy, new_browser):
    browser, picture = new_browser(), f"{proxy.url}/page/previews/classic.jpg"
    page = browser.get("/classic", headers={"X-Forwarded-Proto": "http", "X-Forwarded-Host": "elsewhere.example"})
    assert f'<meta property="og:image" content="{picture}">' in page.text
    assert browser.get(picture).headers["content-type"] == "image/jpeg"


def test_plain_http_is_sent_to_https(proxy, new_browser):
    response = new_browser().get(f"http://127.0.0.1:{proxy.http_port}/?world=earth")
    assert (response.status_code, response.headers["location"]) == (301, "https://127.0.0.1/?world=earth")


def test_the_largest_log_of_a_classic_game_gets_through(new_browser):
    assert_refused(new_browser().post("/page/instant-games/none/log", content=b" " * (640 << 10)), 401)


def test_the_cookie_is_secure_and_moves_only_for_our_own_page(new_browser):
    browser, move = new_browser(), {"op": "flag", "x": SEA[0], "y": SEA[1]}
    cookie = browser.post("/api/players", headers={"X-Forwarded-Proto": "http"}).headers["set-cookie"]
    assert {"secure", "httponly", "samesite=lax"} <= set(cookie.lower().split("; "))
    assert browser.post("/api/worlds/earth/moves", json=move).json()["result"] == "nothing"
    assert_refused(browser.post("/api/worlds/earth/moves", json=move, headers={"Origin": ELSEWHERE}), 403)


def test_a_secure_socket_plays_with_the_cookie_only_for_our_own_page(proxy, new_browser):
    cookie = {"Cookie": new_browser().post("/api/players").headers["set-cookie"].partition(";")[0]}

    def socket_from(origin):
        address = f"wss://127.0.0.1:{proxy.port}/api/worlds/earth/live"
        return connect(address, ssl=proxy.trust, origin=origin, additional_headers=cookie, proxy=None)

    with socket_from(proxy.url) as socket:
        player, (x, y) = Live(socket), Ground().take("mine")
        player.watch(CONTINENT_CHUNKS)
        player.send("move", op="flag", x=x, y=y)
        assert player.next_of("patch")["chunk"] == (x // 256, y // 256)
        assert player.next_of("answer")["result"] == "flagged"
    with pytest.raises(InvalidStatus, match="403"), socket_from(ELSEWHERE):
        pass


def test_limits_count_each_real_address_whatever_header_it_sends(new_browser):
    def sign_ups_allowed(browser):
        forged = [{"X-Forwarded-For": f"192.0.2.{host}", "X-Real-IP": f"192.0.2.{host}"} for host in range(9)]
        return allowed_before_429(lambda number: browser.post("/api/players", headers=forged[number]), len(forged))

    assert [sign_ups_allowed(new_browser()) for _ in range(2)] == [PLAYERS_BURST] * 2


@pytest.mark.parametrize("path", ["/metrics", "/metrics?a=1", "/metrics/", "/%6detrics"])
def test_the_metrics_are_hidden(new_browser, path):
    assert new_browser().get(path, follow_redirects=True).status_code == 404
