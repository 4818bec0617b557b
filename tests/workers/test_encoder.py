"""These use the real encoder, which the first run downloads."""

import gc
import shutil
import subprocess
import sys
import weakref
from string import ascii_lowercase

import numpy as np
import pytest
import torch

from support import worlds
from support.problems import planted
from support.running import WORDBRIDGE, cli, cli_json, free_port, refusal, serving, train
from wordbridge.flows import demo
from wordbridge.flows.machine import SMALL_ENCODER, Machine
from wordbridge.flows.training import encoding
from wordbridge.model.arrays import unit
from wordbridge.model.encoder import OnnxEncoder
from wordbridge.progress import SILENT
from wordbridge.sources import encoder, encoder_tuning
from wordbridge.sources.encoder_export import cached_export
from wordbridge.sources.frequent_words import frequent_words
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairManifest


@pytest.mark.parametrize(
    ("code", "kept", "dropped"),
    [
        ("ru", "время", "the"),
        ("en", "don't", "1"),
        ("ja", "する", "a"),
        ("hi", "नहीं", "the"),
        ("el", "της", "τησ"),
        ("de", "straße", "strasse"),
        ("de", "wasser", "grosse"),
    ],
)
def test_a_list_has_only_its_own_scripts_and_true_spellings(code, kept, dropped):
    words = frequent_words(code, 8000)
    assert len(words) == 8000 and kept in words and dropped not in words


def test_the_demo_is_built_once_and_served(store, monkeypatch):
    monkeypatch.setattr(demo, "SOURCE_WORDS", 800)
    monkeypatch.setattr(demo, "TARGET_WORDS", 1200)
    demo.ensure_demo(store, "en", "de", Machine(), SILENT)
    with serving(store, command=(*WORDBRIDGE, "demo", "en", "de")) as server:
        answer = server.get("/translate", params={"src": "en", "tgt": "de", "word": "water"}).json()
        assert answer["translations"][0]["word"] == "wasser" and answer["version"].startswith("v1-")
        assert f":{server.port}/translate?src=en&tgt=de" in server.printed and server.key

    # Vectors too noisy to translate with, over real words that the encoder knows.
    for name in ("en", "de"):
        language = Language(store.language(name))
        noisy = language.unit_vectors[:, :24] + 0.03 * np.random.default_rng(ord(name[0])).normal(
            size=(len(language.words), 24)
        )
        worlds.Tongue(language.words.first(2000), noisy, None).add(store, f"{name}-noisy")
    gold = [
        tuple(line.split("\t")[:2])
        for line in cli(store, "induce", "en", "de", "-k", 1, "--mutual").stdout.splitlines()
    ]
    plain, helped = (
        PairManifest.of(train(store, "en-noisy", "de-noisy", gold[::2], gold[1::2], force=True, encoder=flag))
        for flag in (False, True)
    )
    assert "auto uses the encoder." in helped.notes and helped.test[0].p_at_1 > plain.test[0].p_at_1 + 10
    few = PairManifest.of(train(store, "en-noisy", "de-noisy", gold[::40][:30], force=True, encoder=True))
    assert few.calibrated, few.notes
    report = cli_json(store, "evaluate", "en-noisy", "de-noisy", worlds.write_pairs(store.home.parent / "gold", gold))
    assert report["calibration"]["error"] < 0.15
    script = f"""
import sys
from wordbridge.translate import Translator
answer = Translator.open("en-noisy", "de-noisy", {str(store.home)!r}).translate("automobile", 5, guess=True)
assert "auto" in [one.word for one in answer.translations] and "torch" not in sys.modules, answer
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    served = OnnxEncoder(store.pair("en-noisy", "de-noisy").folder / "encoder")(words := language.words.first(20))
    assert (unit(served) * language.unit_vectors[: len(words)]).sum(1).min() > 0.99

    cli(store, "prune", "--keep", 1)
    assert list(store.home.glob("encodings/model-*"))
    shutil.rmtree(store.pair_shelf("en-noisy", "de-noisy").folder)
    cli(store, "prune", "--keep", 1)
    assert not list(store.home.glob("encodings/model-*"))


def random_encoder(folder):
    """Saves a tiny model that knows only letters, with other weights each time, and returns its name."""
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizerFast

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase)]
    BertTokenizerFast({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder / "bert")
    config = BertConfig(vocab_size=len(pieces), hidden_size=16, num_hidden_layers=1, num_attention_heads=2)
    BertModel(config).save_pretrained(folder / "bert")
    SentenceTransformer(str(folder / "bert")).save(str(folder / "model"))
    return str(folder / "model")


def test_an_encoder_that_knows_nothing_does_no_harm_and_encodes_once(world, own_store, tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "SMALL_ENCODER", random_encoder(tmp_path))
    monkeypatch.setattr(encoding, "LARGE_ENCODER", str(own_store.home))
    manifest = PairManifest.of(train(own_store, "en", "ru", world.seeds, world.test, machine=Machine(), encoder=True))
    assert any("took its place" in note for note in manifest.notes)
    assert any("leaves the encoder out" in note for note in manifest.notes)
    assert manifest.test[0].p_at_1 == PairManifest.of(world.store.pair("en", "ru")).test[0].p_at_1
    monkeypatch.delattr(encoder, "encode")
    assert train(own_store, "en", "ru", world.seeds, machine=Machine(), encoder=True).id.startswith("v3-")


def test_what_is_missing_is_named(own_store, tmp_path, monkeypatch):
    assert "leaves it alone" in refusal(own_store, "demo", "en", "de", "--port", free_port())
    assert "wordfreq has no language 'xx'" in refusal(own_store, "add", "xx", "--encoder")
    assert (
        "cannot load the encoder"
        in cli(own_store, "add", "de", "--encoder", "--max-words", 9, "--model", tmp_path, code=1).stderr
    )
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    assert "wordbridge[encoder]" in refusal(own_store, "add", "de", "--encoder")


def test_tuning_the_whole_encoder_teaches_it_the_seeds(monkeypatch):
    for name, value in {"NEGATIVES": 3, "EPOCHS": 20, "RATE": 5e-4}.items():
        monkeypatch.setattr(encoder_tuning, name, value)
    problem, _ = planted(*worlds.two_tongues(), 12)
    model = encoder.load(SMALL_ENCODER, problem.x.device, SILENT)
    # Two layers learn as twelve do, in far less time.
    del model[0].auto_model.encoder.layer[2:]
    model[0].auto_model.embeddings.requires_grad_(False)

    def share_right():
        sides = zip((problem.source_words, problem.target_words), problem.seeds.T.tolist(), strict=True)
        x, z = (unit(encoder.encode([words[row] for row in rows], model, SILENT)) for words, rows in sides)
        return np.mean((x @ z.T).argmax(1) == np.arange(len(x)))

    before = share_right()
    encoder_tuning.tune(model, problem)
    assert before < 0.4 and share_right() > 0.7


def test_a_model_that_is_tuned_in_place_is_encoded_and_exported_anew(world, store, tmp_path):
    language, kept = Language(world.store.language("en")), []
    words = language.words.first(20)
    for _ in range(2):
        source = encoder.EncoderIdentity.named(name := random_encoder(tmp_path), SILENT)
        vectors = unit(encoder.cached_encodings(store, language, words, source, torch.device("cpu"), SILENT).numpy())
        assert (unit(OnnxEncoder(cached_export(store, source, SILENT))(words)) * vectors).sum(1).min() > 0.99
        kept.append(vectors)
    assert (kept[0] * kept[1]).sum(1).mean() < 0.9 and encoder.EncoderIdentity.named(name, SILENT) == source


def test_a_model_is_let_go_before_the_next_is_loaded(tmp_path):
    name = random_encoder(tmp_path)
    gc.disable()
    try:
        model = encoder.load(name, torch.device("cpu"), SILENT)
        model.cycle, first = [model], weakref.ref(model)
        del model
        assert first() is not None
        encoder.load(name, torch.device("cpu"), SILENT)
        assert first() is None
    finally:
        gc.enable()
