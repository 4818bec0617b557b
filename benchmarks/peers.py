"""The servers that ours is set beside: `python -m benchmarks.peers empty|HOME --port N`."""

import argparse
from typing import Literal

import uvicorn
from fastapi import FastAPI, Response

from benchmarks.harness import flat_index
from wordbridge.retrieval.rules import query_vectors
from wordbridge.store.home import Store
from wordbridge.store.side import SideFiles

app = FastAPI()


async def empty(
    src: str,
    tgt: str,
    word: str,
    k: int = 10,
    retrieval: Literal["nn", "csls", "isf", "gc"] | None = None,
    back_translations: bool = False,
) -> Response:
    return Response(b"{}", media_type="application/json")


def one_search_per_request(home: str) -> None:
    store = Store(home)
    folder = store.pair(*store.pairs()[0]).folder
    source, index = SideFiles(folder / "source"), flat_index(SideFiles(folder / "target").space)

    @app.get("/translate")
    def search(word: str) -> Response:
        _, ids = index.search(query_vectors("csls", source.space[[source.words.find(word)]]), 10)
        return Response(str(ids[0].tolist()), media_type="application/json")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("kind")
    parser.add_argument("--port", type=int)
    args = parser.parse_args()
    app.get("/translate")(empty) if args.kind == "empty" else one_search_per_request(args.kind)
    uvicorn.run(app, port=args.port, access_log=False, log_level="warning")
