import pytest

from support.running import eventually, serving
from wordbridge.api.access import Access
from wordbridge.api.config import ServerConfig

LOOKUP = "/translate?src=en&tgt=ru&word=café"
JOB = {"src": "en", "tgt": "ru", "top": 1}


def bearer(key):
    return {"authorization": f"Bearer {key}"}


def test_keys_have_scopes_and_stay_out_of_the_log(own_store):
    with serving(own_store, "--read-key", "first-secret,second-secret", "--write-key", "third-secret") as server:
        statuses = {
            key: (
                server.get(LOOKUP, headers=bearer(key)).status_code,
                server.post("/jobs/induce", json=JOB, headers=bearer(key)).status_code,
            )
            for key in ("wrong-secret", "second-secret", "third-secret")
        }
        assert statuses == {"wrong-secret": (401, 401), "second-secret": (200, 403), "third-secret": (200, 202)}
        assert [server.get(path).status_code for path in ("/health", "/", "/metrics", "/jobs")] == [200, 200, 401, 401]
        assert server.get(LOOKUP).headers["www-authenticate"] == "Bearer"
    assert "-secret" not in server.log.read_text()


@pytest.mark.parametrize(
    ("config", "write"),
    [
        ({}, "allowed"),
        ({"host": "::1"}, "allowed"),
        ({"host": "0.0.0.0"}, "closed"),
        ({"read_keys": ["r"]}, "closed"),
        ({"host": "0.0.0.0", "write_keys": ["w"]}, "needs-key"),
    ],
)
def test_off_loopback_writing_is_closed_until_there_is_a_key(tmp_path, config, write):
    assert Access(ServerConfig(home=tmp_path, **config)).rights({b"host": b"localhost:8000"}).write == write


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"host": "other.example", "origin": "http://other.example"},
    ],
)
def test_another_sites_page_cannot_write(server, headers):
    assert server.post("/jobs/induce", json=JOB, headers=headers).status_code == 403
    assert server.post("/uploads", content=b"a b", headers=headers).status_code == 403
    assert "access-control-allow-origin" not in server.get(LOOKUP, headers=headers).headers


def test_cors_and_the_rate_limit_when_configured(own_store):
    origin = {"origin": "https://app.example"}
    with serving(own_store, "--cors-origin", origin["origin"], "--rate-limit", 5) as server:
        assert (
            server.post("/jobs/induce", json=JOB, headers=origin).headers["access-control-allow-origin"]
            == origin["origin"]
        )
        refused = next(response for _ in range(12) if (response := server.get(LOOKUP)).is_error)
        assert refused.status_code == 429 and 1 <= int(refused.headers["retry-after"]) <= 60
        assert server.get("/health").is_success


def test_metrics_add_up_over_workers(own_store):
    with serving(own_store, "--workers", 2) as server:
        for _ in range(40):
            server.get(LOOKUP, headers={"connection": "close"})
        series = 'wordbridge_requests_total{method="GET",route="/translate",status="200"}'
        assert eventually(lambda: server.metric(series) == 40, 10)


def test_only_commas_part_keys_and_a_short_one_is_warned_of(own_store, monkeypatch):
    monkeypatch.setenv("WORDBRIDGE_WRITE_KEY", "a long pass phrase, brief")
    with serving(own_store) as server:
        statuses = [
            server.post("/jobs/induce", json=JOB, headers=bearer(key)).status_code
            for key in ("a", "a long pass phrase", "brief")
        ]
    assert statuses == [401, 202, 202] and "short enough to be guessed" in server.log.read_text()


@pytest.mark.parametrize("name", ["Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via"])
def test_a_request_through_a_proxy_is_not_local(server, name):
    assert server.post("/jobs/induce", json=JOB, headers={name: "127.0.0.1"}).status_code == 403
    assert "a proxy needs WORDBRIDGE_WRITE_KEY" in server.log.read_text()


@pytest.mark.parametrize("trusted", [False, True])
def test_callers_behind_a_trusted_proxy_have_their_own_limits(own_store, trusted):
    with serving(own_store, "--rate-limit", 3, *["--trusted-proxy", "192.0.2.0/24"] * trusted) as server:
        hops = (f"198.51.100.{caller}, 192.0.2.7" for caller in range(9))
        assert all(server.get(LOOKUP, headers={"x-forwarded-for": one}).is_success for one in hops) == trusted
