"""These need `make clients`, which `make test` runs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.running import eventually, serving
from wordbridge.api.application import openapi_text
from wordbridge.translate import Translator

ROOT = Path(__file__).parents[2]


def test_the_committed_description_is_current():
    assert (ROOT / "openapi.json").read_text(encoding="utf-8") == openapi_text(), "run `make openapi`"


def test_python_from_an_empty_store_to_a_dictionary(world, store, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "clients" / "python")
    from wordbridge_client import AuthenticatedClient, models
    from wordbridge_client.api.glossary import change_glossary
    from wordbridge_client.api.jobs import (
        download_result,
        get_job,
        start_adding,
        start_inducing,
        start_training,
        upload,
    )
    from wordbridge_client.api.texts import annotate, check, expand
    from wordbridge_client.api.translating import induce, translate
    from wordbridge_client.types import File

    with (
        serving(
            store,
        ) as server,
        AuthenticatedClient(str(server.base_url), token=server.key) as client,
    ):

        def sent(path):
            with path.open("rb") as file:
                return upload.sync(client=client, body=File(file), name=path.name).id

        def done(start, body):
            job = start.sync(client=client, body=body)
            eventually(lambda: get_job.sync(job.id, client=client).finished)
            assert get_job.sync(job.id, client=client).state == "succeeded"
            return job.id

        for name in ("en", "ru"):
            done(start_adding, models.AddRequest(name, sent(getattr(world, name).write(tmp_path / name))))
        method = models.TrainRequestMethod.VECMAP
        done(start_training, models.TrainRequest("en", "ru", method=method, dictionary=sent(world.seeds_file)))
        source, target = world.seeds[0]
        assert translate.sync(client=client, src="en", tgt="ru", word=source).translations[0].word == target
        bulk = induce.sync(client=client, body=models.InduceRequest("en", "ru", words=[source, "?"]))
        assert [answer.status for answer in bulk.results] == ["ok", "unknown"]
        guess = translate.sync(client=client, src="en", tgt="ru", word=f"{source} {source}", guess=True)
        assert (guess.status, guess.basis, guess.parts[0].translations[0].word) == ("guessed", "parts", target)
        edits = models.GlossaryEdits("en", "ru", [models.GlossaryEdit("a term", "термин")])
        assert change_glossary.sync(client=client, body=edits).added == 1
        assert expand.sync(client=client, src="en", tgt="ru", query=source).terms[0].alternatives[0].word == target
        (use,) = annotate.sync(client=client, body=models.AnnotateRequest("en", "ru", "Two terms")).terms
        segments = models.CheckRequest("en", "ru", [models.Segment("Two terms", "Два слова")])
        (finding,) = check.sync(client=client, body=segments).findings
        assert (use.approved, finding.problem, finding.expected) == (["термин"], "missing", ["термин"])
        problem = translate.sync(client=client, src="en", tgt="de", word=source)
        assert isinstance(problem, models.Problem) and problem.status == 404
        job_id = done(start_inducing, models.InduceJobRequest("en", "ru", k=1))
        assert (
            len(download_result.sync(job_id, client=client).payload.readlines()) == 800 + 1
        )  # With the glossary's term.


def test_typescript(world, server):
    command = [
        "node",
        ROOT / "clients/typescript/dist/example.js",
        str(server.base_url),
        "en",
        "ru",
        "Paris",
        server.key,
    ]
    best = [entry.word for entry in Translator.open("en", "ru", world.store.home).translate("Paris", 3).translations]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout) == {
        "translations": best,
        "statuses": ["guessed", "unknown"],  # The name is written in the target's script.
        "guess": "guessed",
        "problem": "unknown-pair",
        "file": "".join(f"Paris {word.replace(' ', '_')}\n" for word in best),
    }


def test_typescript_sends_a_files_own_bytes(server):
    script = f"""
import {{ wordbridge }} from {(ROOT / "clients/typescript/dist/index.js").as_uri()!r};
const client = wordbridge({str(server.base_url)!r}, {server.key!r});
const [text, query] = ["café\\tcafé\\n", {{ src: "en", tgt: "ru" }}];
const bytes = new TextEncoder().encode(text);
for (const body of [text, new Blob([text]), bytes, bytes.buffer, Buffer.from(text)]) {{
  const upload = await client.POST("/uploads", {{ body }});
  const list = await client.POST("/word-lists", {{ params: {{ query }}, body }});
  const tried = await client.POST("/glossary/import", {{ params: {{ query: {{ ...query, dry_run: true }} }}, body }});
  console.log(upload.data.size, list.data.words.join(), tried.data.change.added);
}}
"""
    printed = subprocess.run(["node", "--input-type=module", "-e", script], capture_output=True, text=True)
    assert printed.stdout.splitlines() == ["12 café 1"] * 5, printed.stderr


def test_no_two_schemas_have_one_name():
    """Pydantic would name each by its module, and the generator of the Python client refuses that."""
    assert [name for name in json.loads(openapi_text())["components"]["schemas"] if "__" in name] == []


def test_sets_that_will_grow_are_open():
    schemas = json.loads(openapi_text())["components"]["schemas"]
    for name, field in (("Job", "kind"), ("Translation", "origin"), ("Answer", "basis"), ("Problem", "code")):
        assert '"enum"' not in json.dumps(schemas[name]["properties"][field])


@pytest.mark.parametrize("known_pair", [False, True])
def test_schemathesis_finds_no_server_error_and_no_broken_schema(own_store, tmp_path, known_pair):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    # Random names reach only the 404s, so one run pins them.
    (tmp_path / "schemathesis.toml").write_text('[parameters]\nsrc = "en"\ntgt = "ru"\nlang = "en"\n' * known_pair)
    with serving(own_store, "--max-queued-jobs", 2) as server:
        flags = [
            "--header",
            f"Authorization: Bearer {server.key}",
            "--seed",
            "1",
            "--max-examples",
            "20",
            "--request-timeout",
            "60",
            "--checks",
            checks,
            "--phases",
            "examples,fuzzing" if known_pair else "examples,coverage,fuzzing",
        ]
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.base_url}/openapi.json", *flags]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
