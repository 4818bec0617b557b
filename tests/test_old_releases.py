"""Programs written against a release keep working. `releases/` has what each offered; never regenerate it."""

import inspect
import json
import subprocess
import sys
from pathlib import Path

from support.running import cli, eventually, serving
from wordbridge.cli.main import commands
from wordbridge.translate import Translator

RELEASE = Path(__file__).parent / "releases" / "1.0.0"
SURFACE = json.loads((RELEASE / "surface.json").read_text())


def test_every_command_argument_flag_and_variable_is_still_there():
    for name, old in SURFACE["commands"].items():
        params = commands.commands[name].params
        assert [one.name for one in params if not one.opts[0].startswith("-")] == old["arguments"]
        assert old["flags"].items() <= {(flag, one.envvar) for one in params for flag in one.opts + one.secondary_opts}


def test_the_translator_takes_the_same_calls():
    for name, old in SURFACE["translator"].items():
        now = list(inspect.signature(getattr(Translator, name)).parameters.values())
        assert [[one.name, one.kind.name, repr(one.default)] for one in now[: len(old)]] == old
        assert all(one.default is not one.empty for one in now[len(old) :])


def test_the_columns_that_scripts_read(world):
    word = world.test[0][0]
    for arguments, columns in (
        (("translate", "en", "ru", word), 6),
        (("induce", "en", "ru", "--top", 9), 3),
        (("neighbors", "en", word), 2),
    ):
        assert {len(line.split("\t")) for line in cli(world.store, *arguments).stdout.splitlines()} == {columns}
    header = cli(world.store, "induce", "en", "ru", "--top", 1, "--format", "csv").stdout.splitlines()[0]
    assert header == "\ufeffsource,target,score,confidence,origin"


def test_its_generated_client_reads_glossary_entries_spaces_and_align_jobs(world, own_store, tmp_path, monkeypatch):
    (tmp_path / "config.yaml").write_text("post_hooks: []")
    generate = Path(sys.executable).with_name("openapi-python-client"), "generate", "--meta", "none"
    files = (
        "--path",
        RELEASE / "openapi.json",
        "--config",
        tmp_path / "config.yaml",
        "--output-path",
        tmp_path / "released",
    )
    subprocess.run([*generate, *files], check=True, capture_output=True)
    monkeypatch.syspath_prepend(tmp_path)
    from released import Client, models
    from released.api.exploring import neighborhoods, neighbors, projection
    from released.api.jobs import get_job, list_jobs, start_adding, start_inducing, start_training
    from released.api.store import languages, pair, pairs
    from released.api.translating import induce, make_dictionary, translate

    cli(own_store, "glossary", "approve", "en", "ru", "PostgreSQL", "СУБД")
    with serving(own_store) as server, Client(str(server.base_url)) as client:
        assert server.finished(server.job("align", name="all", languages=["en", "ru", "el"]))["state"] == "succeeded"
        asked = {"client": client, "src": "en", "tgt": "ru"}
        (own,) = translate.sync(**asked, word="postgresql").translations
        assert (own.word, own.score, own.cosine, own.origin) == ("СУБД", 0, None, "dictionary")
        assert translate.sync(**asked, word="unheard").status == "unknown"
        spaced = induce.sync(client=client, body=models.InduceRequest("ru", "el", top=800))
        assert (spaced.via, spaced.results[0].translations[0].origin) == ("all", "pivot")
        assert make_dictionary.sync(client=client, body=models.DictionaryRequest("en", "ru", top=2)).payload.read()
        assert neighbors.sync(client=client, lang="en", word="café").neighbors
        assert neighborhoods.sync(**asked, word="café").neighborhoods and projection.sync(**asked, word="café").points
        assert pair.sync("en", "ru", client=client).versions and languages.sync(client=client).languages
        assert pairs.sync(client=client).pivots[0].via == ["all"]
        for start, body in (
            (start_adding, models.AddRequest("xx", server.upload(world.en.write(tmp_path / "xx.vec")))),
            (
                start_training,
                models.TrainRequest(
                    "en", "ru", method=models.TrainRequestMethod.CCA, dictionary=server.upload(world.seeds_file)
                ),
            ),
            (start_inducing, models.InduceJobRequest("en", "ru", top=3)),
        ):
            job = start.sync(client=client, body=body)
            eventually(lambda job=job: get_job.sync(job.id, client=client).finished)
        listed = [(job.kind, job.state) for job in list_jobs.sync(client=client).jobs]
        assert listed == [(kind, "succeeded") for kind in ("induce", "train", "add", "train")]
