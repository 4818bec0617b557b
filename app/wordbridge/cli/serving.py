"""The commands `serve`, `demo` and `worker`."""

import re
from typing import Any
from urllib.parse import urlencode

import click

from wordbridge import logs, system
from wordbridge.api.config import ServerConfig
from wordbridge.cli import options
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress
from wordbridge.errors import InputError
from wordbridge.flows.machine import Machine
from wordbridge.projects.keys import new_key, owners_key, page_path
from wordbridge.store.home import Store

_DEFAULTS = {name: field.default for name, field in ServerConfig.model_fields.items()}

address = options.together(
    option("--host", default=_DEFAULTS["host"], help="The address to listen on."),
    option("--port", type=click.IntRange(1, 65535), default=8000),
)
queue_url = option("--queue-url", help="A Redis that carries jobs to workers. Never the cache's.")


def _list_option(*names: str, help: str, between: str = ",") -> options.Decorator:
    def split(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
        return [part.strip() for value in values for part in re.split(between, value) if part.strip()]

    return option(
        *names, multiple=True, type=options.Unsplit(), callback=split, help=f"{help} Join several with commas."
    )


@click.command()
@address
@option("--workers", type=click.IntRange(1), default=1, help="Server processes.")
@option("--redis-url", help="A Redis to cache searches in.")
@queue_url
@_list_option("--read-key", "read_keys", help="A key that may read; once one is set, every lookup needs a key.")
@_list_option("--write-key", "write_keys", help="A key that may also change things. By default, the store's own.")
@option("--public", is_flag=True, help="Answer lookups from other machines without a key.")
@_list_option("--cors-origin", "cors_origins", help="An origin whose pages may call the API.", between=r"[,\s]")
@_list_option(
    "--trusted-proxy",
    "trusted_proxies",
    help="An address or network whose X-Forwarded-For names the caller.",
    between=r"[,\s]",
)
@option("--rate-limit", type=click.IntRange(1), help="Requests a minute, for each client and server process.")
@option("--max-upload-bytes", type=click.IntRange(1), default=_DEFAULTS["max_upload_bytes"])
@option("--max-queued-jobs", type=click.IntRange(1), default=_DEFAULTS["max_queued_jobs"])
@option("--bulk-workers", type=click.IntRange(1), default=_DEFAULTS["bulk_workers"], help="Large requests at once.")
@option(
    "--max-queued-requests",
    type=click.IntRange(0),
    default=_DEFAULTS["max_queued_requests"],
    help="How many more may wait.",
)
@option("--access-log/--no-access-log", default=True, help="Log each request.")
@option("--gpu-indexes", is_flag=True, help="Move the FAISS indexes to a GPU; needs faiss-gpu.")
@options.together(options.machine, options.store)
def serve(port: int, workers: int, device: str, model: str, store: Store, **settings: Any) -> None:
    """Serve all the store's projects over HTTP, each with its web page. --project only chooses the printed link."""
    from wordbridge.api import server

    config = ServerConfig(home=store.root.resolve(), machine=Machine(device, model), **settings)
    server.check_config(config)
    server.check_address(config.host, port)
    link = f"{_base_address(config.host, port)}{page_path(store)}"
    if not config.write_keys:
        config.write_keys = [_own_key(store)]
        # After the #, the key is never sent in a request or a Referer.
        link += f"#key={config.write_keys[0]}"
    click.echo(f"The page is at {link}")
    server.serve(config, port, workers)


def _base_address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _own_key(store: Store) -> str:
    try:
        return owners_key(store)
    except OSError as error:
        click.echo(f"The store cannot keep a key ({error.strerror}), so this one lasts until the server stops.")
        return new_key()


@click.command()
@options.name_argument("src", default="en")
@options.name_argument("tgt", default="ru")
@options.together(address, options.machine, options.store)
def demo(src: str, tgt: str, host: str, port: int, device: str, model: str, store: Store) -> None:
    """Build a small pair from the encoder, if the store lacks it, and serve it."""
    from wordbridge.api.server import check_address
    from wordbridge.flows.demo import ensure_demo

    check_address(host, port)
    word = ensure_demo(store, src, tgt, Machine(device, model), TerminalProgress())
    query = urlencode({"src": src, "tgt": tgt, "word": word})
    click.echo(f"Try {_base_address(host, port)}{page_path(store)}translate?{query}")
    # A fresh process, so that the server holds no torch.
    flags = {"host": host, "port": port, "device": device, "model": model}
    flags |= {"home": store.root, "project": store.project}
    system.become_python(["-m", "wordbridge.cli", "serve", *(f"--{name}={value}" for name, value in flags.items())])


@click.command()
@options.together(queue_url, options.machine, options.home)
def worker(queue_url: str | None, device: str, model: str, home: str | None) -> None:
    """Do the jobs of all the store's projects, one at a time."""
    if not system.CAN_RUN_WORKER:
        raise InputError("`worker` does not run on Windows; without a queue, `wordbridge serve` runs jobs itself")
    if not queue_url:
        raise InputError("a worker needs WORDBRIDGE_QUEUE_URL; without a queue, `wordbridge serve` runs jobs itself")
    from wordbridge.jobs.queue import work
    from wordbridge.jobs.turns import Turns

    logs.configure()
    work(Turns(Store(home)), queue_url, Machine(device, model))


COMMANDS = [serve, demo, worker]
