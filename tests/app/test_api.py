import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from wordbridge.api import schemas
from wordbridge.api.problems import Problem
from wordbridge.translate import Translator

PAIR = {"src": "en", "tgt": "ru"}


def problem_of(response, status):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    problem = Problem(**response.json())
    assert problem.status == status
    assert problem.code and problem.detail.startswith(problem.reason)
    assert "wordbridge " not in problem.detail and " --" not in problem.detail
    return problem.detail


@pytest.mark.parametrize("word", [" CAFÉ", "a/b?c", "שלום", "cafe"])
@pytest.mark.parametrize("extra", [{}, {"back_translations": True}, {"src": "ru", "tgt": "el"}])
def test_the_fast_serialiser_writes_exactly_the_schema(server, word, extra):
    body = server.get("/translate", params=PAIR | extra | {"word": word}).json()
    assert schemas.Translated(**body).model_dump(exclude_unset=True) == body
    assert (body["word"], body["status"] == "unknown") == (word, word == "cafe")


def test_bulk_answers_keep_their_order(world, server):
    words = ["Paris", "nothing", "", "café", "Paris"]
    body = server.post("/induce", json=PAIR | {"words": words, "k": 2}).json()
    assert schemas.Induced(**body).model_dump(exclude_unset=True) == body
    assert [(one["word"], len(one["translations"])) for one in body["results"]] == list(
        zip(words, [2, 0, 0, 2, 2], strict=True)
    )
    assert [one["word"] for one in server.post("/induce", json=PAIR | {"top": 5}).json()["results"]] == world.en.words[
        :5
    ]


def test_neighbours_equal_brute_force(world, server):
    unit = world.el.vectors / np.linalg.norm(world.el.vectors, axis=1, keepdims=True)
    cosines = unit @ unit[3]
    found = server.get("/neighbors", params={"lang": "el", "word": world.el.words[3], "k": 1000}).json()["neighbors"]
    assert [one["word"] for one in found[:20]] == [world.el.words[row] for row in np.argsort(-cosines)[1:21]]
    np.testing.assert_allclose([one["score"] for one in found], np.sort(cosines)[::-1][1:], atol=1e-4)


@pytest.mark.parametrize("pair", [PAIR, {"src": "ru", "tgt": "en"}])
def test_neighbourhoods(server, pair):
    found = server.get("/neighborhoods", params=pair | {"word": "café"}).json()["neighborhoods"]
    weights = [one["weight"] for one in found]
    assert weights == sorted(weights, reverse=True) and len(found[0]["words"]) == 20
    detail = server.get(f"/neighborhoods/{found[0]['id']}", params=pair).json()
    assert (
        detail["members"] == server.post("/induce", json=pair | {"words": found[0]["words"], "k": 3}).json()["results"]
    )
    everything = server.get("/neighborhoods", params=pair | {"limit": 100}).json()["neighborhoods"]
    searched = server.get("/neighborhoods", params=pair | {"search": "caf", "limit": 100}).json()["neighborhoods"]
    assert len(everything) == 40 and {one["id"] for one in searched} == {
        one["id"] for one in everything if "café" in one["words"]
    }


def test_concurrent_searches_each_get_their_own_answer_and_are_cached(world, server):
    def ask(word):
        return [
            one["word"]
            for one in server.get("/translate", params=PAIR | {"word": word, "retrieval": "isf"}).json()["translations"]
        ]

    words = world.en.words[:200]
    expected = [
        [entry.word for entry in one.translations]
        for one in Translator.open("en", "ru", world.store.home).induce(words, 10, "isf")
    ]
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, words)) == expected
        hits = server.metric('wordbridge_cache_total{result="hit"}')
        assert list(pool.map(ask, words)) == expected
    assert server.metric('wordbridge_cache_total{result="hit"}') == hits + 200


def test_listings(server):
    listed = server.get("/pairs").json()
    assert [(one["src"], one["tgt"], one["method"]) for one in listed["pairs"]] == [
        ("en", "el", "vecmap"),
        ("en", "ru", "auto"),
    ]
    assert listed["pivots"] == [{"src": "el", "tgt": "ru", "via": ["en"]}]
    assert [one["name"] for one in server.get("/languages").json()["languages"]] == ["el", "en", "ru"]
    assert server.get("/pairs/ru/en").json()["versions"][0]["served"]
    assert (server.get("/health").json(), server.get("/ready").json()) == (
        {"status": "ok"},
        {"status": "ready", "pairs": 2},
    )


def test_etags_and_request_ids(server):
    first = server.get("/translate", params=PAIR | {"word": "café"}, headers={"x-request-id": "trace-7"})
    assert (first.headers["etag"], first.headers["x-request-id"]) == (f'"{first.json()["version"]}"', "trace-7")
    again = server.get(first.url, headers={"if-none-match": first.headers["etag"], "x-request-id": "a b"})
    assert (again.status_code, again.content, len(again.headers["x-request-id"])) == (304, b"", 16)
    assert server.get(first.url, headers={"if-none-match": '"v0"'}).status_code == 200
    entries = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert [(entry["route"], entry["status"]) for entry in entries if entry.get("request_id") == "trace-7"] == [
        ("/translate", 200)
    ]


@pytest.mark.parametrize(
    ("address", "status", "detail"),
    [
        ("/translate?src=en&tgt=de&word=a", 404, "el/en, en/ru"),
        ("/translate?src=en&tgt=en&word=a", 404, "both en"),
        ("/terms?lang=en", 409, "`texts`"),
        ("/translate?src=en&tgt=ru", 422, "word"),
        ("/translate?src=..&tgt=ru&word=a", 422, "src"),
        ("/translate?src=en%0A&tgt=ru&word=a", 422, "src"),
        ("/translate?src=en&tgt=ru&word=a&k=1001", 422, "1000"),
        ("/translate?src=en&tgt=ru&word=a&retrieval=best", 422, "csls"),
        (f"/translate?src=en&tgt=ru&word={'a' * 257}", 422, "256"),
        ("/neighbors?lang=de&word=a", 404, "el, en, ru"),
        ("/neighborhoods?src=en&tgt=el&word=a", 404, "`neighborhoods`"),
        ("/neighborhoods/40?src=en&tgt=ru", 404, "0 to 39"),
        ("/projection?src=ru&tgt=el&word=café", 409, "through en"),
        ("/jobs/..%2F..%2Fpairs", 404, "Not Found"),
        (f"/jobs/{'0' * 24}", 404, "no job"),
        ("/static/..%2Fconfig.py", 404, "Not Found"),
        ("/translate?src=EN&tgt=ru&word=a", 422, "not a language name; use up to 32 of a-z"),
        ("/translate?src=en&tgt=ru&word=a&minimum=1", 422, "no query parameter 'minimum'"),
        ("/translate?src=en&tgt=ru&word=a&request=1", 422, "no query parameter 'request'"),
        ("/translate?src=en&tgt=ru&word=a&word=b", 422, "word is given twice"),
        ("/neighbors?lang=en&word=a&guess=true", 422, "it takes lang, word, k, space"),
        ("/pairs?src=en", 422, "it takes none"),
        ("/induce", 405, "Not Allowed"),
    ],
)
def test_errors_are_problems(server, address, status, detail):
    assert detail in problem_of(server.get(address), status)


@pytest.mark.parametrize(
    "rest",
    [
        '"top": NaN',
        '"top": 1, "min_confidence": NaN',
        '"words": ["\\ud800"]',
        '"\\ud800": 1',
        '"top": 1, "words": []',
        '"k": 1',
        '"top": ',
    ],
)
def test_bodies_that_break_the_stock_handler(server, rest):
    body = f'{{"src": "en", "tgt": "ru", {rest}}}'
    assert problem_of(server.post("/induce", content=body, headers={"content-type": "application/json"}), 422)


def test_an_error_has_a_code_and_parameters(server):
    problem = server.get("/translate?src=en&tgt=de&word=a").json()
    assert (problem["code"], problem["parameters"]) == ("unknown-pair", {"src": "en", "tgt": "de"})


def test_a_lookup_takes_the_filters_of_a_bulk_request(world, server):
    word = world.test[0][0]
    for more in ({"min_confidence": 0.3}, {"mutual": True}):
        single = server.get("/translate", params=PAIR | {"word": word} | more).json()["translations"]
        (bulk,) = server.post("/induce", json=PAIR | {"words": [word]} | more).json()["results"]
        assert single == bulk["translations"] and 0 < len(single) < 10


def test_head_and_any_etag(server):
    for address in ("/translate?src=en&tgt=ru&word=café", "/health", "/", "/pairs"):
        head, whole = server.head(address), server.get(address)
        assert (head.status_code, head.content, head.headers["content-length"]) == (200, b"", str(len(whole.content)))
    assert server.get("/translate?src=en&tgt=ru&word=café", headers={"if-none-match": "*"}).status_code == 304


def test_a_search_of_the_neighbourhoods_looks_at_every_member(server):
    every = server.get("/neighborhoods", params=PAIR | {"limit": 100}).json()["neighborhoods"]
    found = server.get("/neighborhoods", params=PAIR | {"search": " ", "limit": 100}).json()["neighborhoods"]
    assert {one["id"] for one in found} == {one["id"] for one in every}
