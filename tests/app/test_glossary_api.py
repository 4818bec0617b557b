from support.running import eventually, serving

PAIR = {"src": "en", "tgt": "ru"}
KEY = {"authorization": "Bearer a key of some length"}


def test_a_change_needs_the_key_and_reaches_every_process_cache_and_etag(world, own_store):
    word = world.test[0][0]

    def first(**more):
        response = server.get(
            "/translate", params=PAIR | {"word": word, "k": 30} | more, headers={"connection": "close"}
        )
        return response.json()["translations"][0]["word"], response.headers["etag"]

    with serving(own_store, "--workers", 2, "--write-key", "a key of some length") as server:
        before, pivoted = first(), server.get("/translate?src=ru&tgt=el&word=café").headers["etag"]
        body = PAIR | {"entries": [{"source": word, "target": before[0], "state": "rejected", "note": "no"}]}
        assert [
            server.post(path, json=body).status_code
            for path in ("/glossary", "/glossary/undo", "/glossary/import", "/pairs/en/ru/rollback")
        ] == [401] * 4
        change = server.post("/glossary", json=body, headers=KEY).json()
        eventually(lambda: all(now[0] != before[0] and now[1] != before[1] for now in [first() for _ in range(12)]), 3)
        assert server.get("/translate?src=ru&tgt=el&word=café").headers["etag"] != pivoted
        bulk = server.post("/induce", json=PAIR | {"words": [word] * 5000}).json()["results"]
        assert before[0] not in {entry["word"] for answer in bulk for entry in answer["translations"]}
        (entry,) = server.get("/glossary?src=ru&tgt=en", headers=KEY).json()["entries"]
        assert (entry["source"], entry["target"], entry["state"], entry["note"]) == (before[0], word, "rejected", "no")
        assert server.post("/glossary/undo", json=PAIR | {"change": change["id"]}, headers=KEY).json()["removed"] == 1
        eventually(lambda: all(first()[0] == before[0] for _ in range(12)), 3)


def test_import_paging_export_and_review(world, own_store):
    with serving(own_store) as server:

        def waiting(**query):
            return server.get("/review", params=PAIR | query).json()["words"]

        listed = [source for source, _ in world.seeds[:5] + world.test[:40]]
        queue = waiting(words=["unheard", *listed], limit=100)
        assert [one["word"] for one in queue[:-1]] == sorted(listed[5:], key=world.en.words.index)
        assert queue[-1]["status"] == "guessed"
        assert not {one["word"] for one in waiting(limit=100)} & {source for source, _ in world.seeds}

        for dry_run, total in ((True, 0), (False, 300)):
            imported = server.post(
                "/glossary/import", params=PAIR | {"dry_run": dry_run}, content=world.test_file.read_bytes()
            )
            assert (
                imported.json()["change"]["added"] == 300
                and server.get("/glossary", params=PAIR).json()["total"] == total
            )
        page = server.get("/glossary", params=PAIR | {"offset": 10, "limit": 5}).json()["entries"]
        assert [(one["source"], one["target"]) for one in page] == world.test[10:15]
        assert waiting(word_list=server.upload(world.test_file)) == []
        exported = server.get("/glossary/export", params=PAIR | {"format": "xlsx"}).content
        assert server.post("/glossary/import", params=PAIR, content=exported).json()["change"]["unchanged"] == 300
        assert server.post("/glossary", json=PAIR | {"entries": [{"source": " ", "target": "a"}]}).status_code == 422


def test_columns_and_statuses_are_named_in_the_query(server):
    body = "Anglais;Russe;Statut;Genre\ncat;кошка;Validé;f\ncat;кот;Interdit;m\n".encode()
    query = PAIR | {"dry_run": True}
    refused = server.post("/glossary/import", params=query, content=body)
    assert refused.status_code == 422 and "'Interdit'" in refused.json()["detail"]
    columns = server.post("/glossary/columns", params=PAIR, content=body).json()["columns"]
    assert [one["role"] for one in columns] == ["source", "target", "status", "field"]
    query |= {"status": ["Validé=approved", "Interdit=rejected"], "column": "Genre=note", "shown": 1}
    change = server.post("/glossary/import", params=query, content=body).json()["change"]
    assert change["added"] == 2 and [one["differences"] for one in change["steps"]] == [
        [{"name": "note", "before": "", "after": "f"}]
    ]
    assert server.post("/glossary/import", params=query | {"column": "Genre=x"}, content=body).status_code == 422
