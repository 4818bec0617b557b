import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from support import worlds
from support.running import cli, cli_json, refusal, train
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairManifest


def files(store):
    return sorted(path.name for path in store.home.rglob("*") if path.is_file() and path.name != "store.lock")


def test_a_language_is_stored_as_it_came(world, store, tmp_path):
    cli(store, "add", "en-medical", world.en.write(tmp_path / "en.vec"), "--max-words", 500)
    language = Language(store.language("en-medical"))
    assert language.words.first(1000) == world.en.words[:500]
    np.testing.assert_allclose(language.raw_vectors(slice(None)), world.en.vectors[:500], atol=1e-4)
    assert [(one["name"], one["words"]) for one in cli_json(store, "languages")["languages"]] == [("en-medical", 500)]


def test_replacing_must_be_asked_for(world, store, tmp_path):
    path = world.en.write(tmp_path / "en.vec")
    cli(store, "add", "en", path)
    assert "--replace" in refusal(store, "add", "en", path)
    assert "version v2-" in cli(store, "add", "en", path, "--replace").stdout


def test_bad_input_gets_one_line_and_leaves_nothing(world, store, tmp_path):
    path = world.en.write(tmp_path / "en.vec")
    path.write_bytes(path.read_bytes()[:20_000])
    assert all(part in refusal(store, "add", "en", path) for part in ("en.vec", "line 1", "fetch it again"))
    assert "No such file" in refusal(store, "add", "en", tmp_path / "missing.vec")
    assert "not a language name" in refusal(store, "add", "../en", path)
    assert "give one of" in refusal(store, "add", "en")
    assert "unknown encoding" in refusal(store, "add", "en", path, "--encoding", "rot13")
    assert files(store) == []


@pytest.fixture
def mirror():
    """Serves `mirror.files`; a path in `mirror.cut` breaks off half way."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in server.files:
                return self.send_error(404)
            data = server.files[self.path]
            self.send_response(200)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            try:
                self.wfile.write(data[: len(data) // 2] if self.path in server.cut else data)
                server.sent_whole = True
            except ConnectionError:
                pass

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.cut, server.sent_whole = {}, set(), False
        server.flags = "--mirror", f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


WIKI, CRAWL = "/fasttext/vectors-wiki/wiki.en.vec", "/fasttext/vectors-crawl/cc.en.300.vec.gz"


@pytest.mark.parametrize(("corpus", "path", "pack"), [("wiki", WIKI, bytes), ("cc", CRAWL, gzip.compress)])
def test_fasttext(world, store, mirror, tmp_path, corpus, path, pack):
    assert "404" in refusal(store, "add", "en", "--fasttext", corpus, *mirror.flags)
    mirror.files[path] = pack(world.en.write(tmp_path / "en.vec").read_bytes())
    mirror.cut.add(path)
    assert "download failed" in cli(store, "add", "en", "--fasttext", corpus, *mirror.flags, code=1).stderr
    assert files(store) == []
    mirror.cut.clear()
    cli(store, "add", "en", "--fasttext", corpus, *mirror.flags)
    language = Language(store.language("en"))
    assert (language.words.first(1000), language.manifest.origin.licence) == (world.en.words, "CC BY-SA 3.0")


def test_a_download_stops_once_it_has_enough_words(store, mirror):
    mirror.files[WIKI] = (
        b"9000000 2\n" + b"".join(b"w%d 1 2\n" % number for number in range(100)) + b"x 1 2\n" * 9_000_000
    )
    assert "50 words" in cli(store, "add", "en", "--fasttext", "wiki", "--max-words", 50, *mirror.flags).stdout
    assert not mirror.sent_whole


def test_muse_lists_come_with_their_licence(world, own_store, mirror):
    command = "train", "en", "el", "--dictionary", "muse", "--method", "procrustes", *mirror.flags
    assert "404" in cli(own_store, *command, code=1).stderr
    for part, chosen in (("0-5000", range(300)), ("5000-6500", range(300, 400))):
        lines = (f"{left} {right}\n" for left, right in worlds.pairs(world.en, world.el, chosen))
        mirror.files[f"/arrival/dictionaries/en-el.{part}.txt"] = "".join(lines).encode()
    assert "non-commercial" in cli(own_store, *command).stderr
    manifest = PairManifest.of(own_store.pair("en", "el"))
    assert manifest.test[0].words == 100 and "CC BY-NC" in manifest.dictionary.licence


def test_mixed_letter_case_is_reported_and_can_be_lowered(world, own_store, tmp_path):
    twins = world.ru.vectors + np.random.default_rng(0).normal(0, 0.01, world.ru.vectors.shape)
    path = worlds.Tongue(
        world.ru.words + [word.upper() for word in world.ru.words], np.vstack([world.ru.vectors, twins]), None
    ).write(tmp_path / "ru.vec")
    scores = []
    for flags in ([], ["--lowercase"]):
        cli(own_store, "add", "ru", path, "--replace", *flags)
        train(own_store, "en", "ru", world.seeds, method="procrustes")
        scores.append(cli_json(own_store, "evaluate", "en", "ru", world.test_file))
    mixed, lowered = scores
    assert mixed["p_at_1"] + 20 < lowered["p_at_1"] == pytest.approx(mixed["p_at_1_ignoring_case"], abs=3)
    assert lowered["p_at_1_ignoring_case"] is None


@pytest.mark.parametrize("mark", ["/c/en/{}", "{}_NOUN", "en:{}"])
def test_a_marked_key_is_found_by_its_bare_word(store, tmp_path, mark):
    keys = [mark.format(word) for word in ("house", "ice_cream", "water")]
    path = worlds.Tongue([*keys, "/c/fr/eau"], np.eye(4) + 0.1, None).write(tmp_path / "en.vec")
    assert "--bare-keys" in cli(store, "add", "en", path).stderr
    assert [Language(store.language("en")).words.find(word) for word in ("House", "ice cream", keys[2])] == [0, 1, 2]
    cli(store, "add", "en", path, "--bare-keys", "--replace")
    assert Language(store.language("en")).words.first(9) == ["house", "ice cream", "water"]


def test_a_large_dictionary_is_judged_by_its_count_too(world, own_store):
    padded = world.seeds + [(f"rare{n}", f"редкое{n}") for n in range(9000)]
    assert PairManifest.of(train(own_store, "en", "ru", padded, method="procrustes")).seed_pairs == 400


@pytest.mark.parametrize(
    ("name", "code"), [("en_medical", "en"), ("pt_br", "pt"), ("en-medical", "en"), ("zh_yue", "zh_yue")]
)
def test_a_name_gives_its_language(store, mirror, name, code):
    assert f"wiki.{code}.vec" in refusal(store, "add", name, "--fasttext", "wiki", *mirror.flags)
