"""How a server is set up."""

from pathlib import Path

from pydantic import BaseModel

from wordbridge.flows.machine import Machine

# Hands the configuration to worker processes without showing its secrets in the process list.
CONFIG_VARIABLE = "WORDBRIDGE_SERVER_CONFIG"


class ServerConfig(BaseModel):
    home: Path
    host: str = "127.0.0.1"
    redis_url: str | None = None
    queue_url: str | None = None
    read_keys: list[str] = []
    write_keys: list[str] = []
    public: bool = False
    cors_origins: list[str] = []
    trusted_proxies: list[str] = []
    rate_limit: int | None = None
    max_upload_bytes: int = 2**33
    max_queued_jobs: int = 100
    bulk_workers: int = 2
    max_queued_requests: int = 16
    access_log: bool = True
    gpu_indexes: bool = False
    machine: Machine = Machine()
    metrics_folder: Path | None = None  # Where several processes share their counts.
