import stat

import pytest

from support.running import bearer, cli, eventually, free_port, refusal, serving
from wordbridge.api.application import create_app
from wordbridge.api.callers import Proxies
from wordbridge.api.config import ServerConfig
from wordbridge.api.service import Service
from wordbridge.store.home import Store

LOOKUP = "/translate?src=en&tgt=ru&word=café"
JOB = {"src": "en", "tgt": "ru", "top": 1}
READ, OTHER_READ, WRITE = "the-first-secret", "the-second-secret", "a long pass-secret"


def scope(client, **headers):
    return {
        "client": (client, 1),
        "headers": [(name.replace("_", "-").encode(), headers[name].encode()) for name in headers],
    }


def test_keys_have_scopes_and_stay_out_of_the_log(own_store, monkeypatch):
    monkeypatch.setenv("WORDBRIDGE_WRITE_KEY", WRITE)
    with serving(own_store, "--read-key", f"{READ},{OTHER_READ}") as server:
        statuses = {
            key: (
                server.get(LOOKUP, headers=bearer(key)).status_code,
                server.get("/jobs", headers=bearer(key)).status_code,
                server.post("/jobs/induce", json=JOB, headers=bearer(key)).status_code,
            )
            for key in ("wrong-secret", OTHER_READ, WRITE)
        }
        assert statuses == {"wrong-secret": (401, 401, 401), OTHER_READ: (200, 200, 403), WRITE: (200, 200, 202)}
        assert [server.get(path).status_code for path in ("/health", "/", "/metrics", LOOKUP)] == [200, 200, 401, 401]
        assert server.get(LOOKUP).headers["www-authenticate"] == "Bearer"
        wrong = server.get(LOOKUP, headers=bearer("wrong-secret")).json()
        assert (server.get(LOOKUP).json()["code"], wrong["code"]) == ("key-needed", "wrong-key")
    assert "-secret" not in server.log.read_text() + server.printed and not (own_store.home / "write-key").exists()


def test_with_no_key_set_the_server_makes_one_and_keeps_it(server):
    home = server.log.parent / "store"
    assert server.printed == f"The page is at {server.base_url}/#key={server.key}\n" and len(server.key) >= 32
    assert cli(Store(home), "key").stdout == f"{server.key}\n"
    assert stat.S_IMODE((home / "write-key").stat().st_mode) == 0o600 and server.key not in server.log.read_text()


def test_without_a_key_a_local_caller_can_only_look_things_up(server, tmp_path):
    """A new route must be named here before it is open."""
    open_routes = {
        *("/translate", "/induce", "/dictionary", "/exports", "/word-lists", "/neighbors", "/completions"),
        *("/neighborhoods", "/neighborhoods/{id}", "/projection", "/pairs", "/pairs/{src}/{tgt}", "/languages"),
        *("/spaces", "/health", "/ready", "/access", "/metrics"),
        *("/expand", "/annotate", "/check", "/check/texts", "/check/file", "/check/report", "/read"),
    }
    for path, methods in create_app(ServerConfig(home=tmp_path)).openapi()["paths"].items():
        for method in methods:
            status = server.stranger.request(method, path.format(id=1, src="en", tgt="ru", name="all")).status_code
            assert (status != 401) == (path in open_routes), path
    assert server.stranger.get(LOOKUP).is_success and server.stranger.get(f"{LOOKUP}&examples=true").status_code == 401
    for path in ("/induce", "/dictionary"):
        assert server.stranger.post(path, json=JOB | {"examples": True}).status_code == 401
    assert server.get("/pairs/en/ru").json()["notes"] and not server.stranger.get("/pairs/en/ru").json()["notes"]


@pytest.mark.parametrize("name", ["Host", "Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via"])
def test_a_request_through_a_proxy_or_under_another_name_is_not_local(server, name):
    headers = {name: "other.example" if name == "Host" else "127.0.0.1"}
    assert server.stranger.get(LOOKUP, headers=headers).status_code == 401
    assert server.get(LOOKUP, headers=headers).is_success


@pytest.mark.parametrize(
    ("config", "client", "read"),
    [
        ({}, "127.0.0.1", "allowed"),
        ({"host": "::"}, "::ffff:127.0.0.1", "allowed"),
        ({"host": "0.0.0.0"}, "172.18.0.1", "needs-key"),
        ({"host": "0.0.0.0", "public": True}, "172.18.0.1", "allowed"),
        ({"read_keys": [READ]}, "::1", "needs-key"),
    ],
)
def test_who_may_look_up_without_a_key(tmp_path, config, client, read):
    request = scope(client, host="localhost:8000") | {"method": "GET", "path": "/access"}
    access = Service(ServerConfig(home=tmp_path, **config)).access
    rights = access.authorize(request, dict(request["headers"]), "default").rights()
    assert (rights.read, rights.own, rights.write) == (read, "needs-key", "needs-key")


@pytest.mark.parametrize("flag", ["--read-key", "--write-key"])
def test_a_short_key_is_refused(store, flag):
    assert "under 16 characters" in refusal(store, "serve", "--port", free_port(), flag, f"{READ},choose-a-key")


@pytest.mark.parametrize(
    ("trusted", "peer", "forwarded", "caller"),
    [
        ([], "10.0.0.2", "1.1.1.1", "10.0.0.2"),
        ([], "::ffff:127.0.0.1", "1.1.1.1, 2.2.2.2", "2.2.2.2"),
        (["10.0.0.0/8"], "10.0.0.2", "1.1.1.1, 2.2.2.2:4711, 10.0.0.3", "2.2.2.2"),
        (["*"], "10.0.0.2", "1.1.1.1, 2.2.2.2", "2.2.2.2"),
        (["*"], "10.0.0.2", "1.1.1.1, 10.0.0.9", "10.0.0.9"),
        (["*"], "2.2.2.2", "1.1.1.1", "2.2.2.2"),
        (["0.0.0.0/0"], "2.2.2.2", "1.1.1.1", "2.2.2.2"),
    ],
)
def test_a_caller_cannot_choose_its_own_address(trusted, peer, forwarded, caller):
    assert Proxies(trusted).caller(scope(peer, x_forwarded_for=forwarded)) == caller


def test_cors_and_the_rate_limit_when_configured(own_store, server):
    origin = {"origin": "https://app.example"}
    assert "access-control-allow-origin" not in server.get(LOOKUP, headers=origin).headers
    flags = "--cors-origin", origin["origin"], "--rate-limit", 5, "--trusted-proxy", "192.0.2.0/24", "--public"
    with serving(own_store, *flags) as limited:
        allowed = limited.post("/jobs/induce", json=JOB, headers=origin).headers["access-control-allow-origin"]
        assert allowed == origin["origin"]
        refused = next(response for _ in range(12) if (response := limited.get(LOOKUP)).is_error)
        assert refused.status_code == 429 and 1 <= int(refused.headers["retry-after"]) <= 60
        assert limited.get("/health").is_success
        for last_hop, have_own_limits in (("192.0.2.7", True), ("198.51.100.200", False)):
            hops = [{"x-forwarded-for": f"198.51.100.{caller}, {last_hop}"} for caller in range(12)]
            assert all(limited.stranger.get(LOOKUP, headers=one).is_success for one in hops) == have_own_limits


def test_metrics_add_up_over_workers(own_store):
    with serving(own_store, "--workers", 2) as server:
        for _ in range(40):
            server.get(LOOKUP, headers={"connection": "close"})
        series = 'wordbridge_requests_total{method="GET",route="/translate",status="200"}'
        assert eventually(lambda: server.metric(series) == 40, 10)
