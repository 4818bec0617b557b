"""Files that clients have sent, kept in the store so that any worker can read them."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from wordbridge.errors import DamagedError, NotFoundError
from wordbridge.formats.tables import TableFile
from wordbridge.jobs.requests import ID_PATTERN
from wordbridge.store.files import move
from wordbridge.store.home import Store
from wordbridge.system import sync

CONTENT = "content"


class Upload(BaseModel):
    id: str
    name: str
    encoding: str
    size: int


@dataclass(frozen=True)
class Uploads:
    store: Store

    def keep(self, staged: Path, name: str, encoding: str) -> Upload:
        """Takes over a staging folder that holds the whole content."""
        upload = Upload(id=secrets.token_hex(12), name=name, encoding=encoding, size=(staged / CONTENT).stat().st_size)
        (staged / "upload.json").write_text(upload.model_dump_json(), encoding="utf-8")
        for path in staged.iterdir():
            sync(path)
        self.folder.mkdir(exist_ok=True)
        move(staged, self.folder / upload.id)
        return upload

    @property
    def folder(self) -> Path:
        return self.store.home / "uploads"

    def folders(self) -> list[Path]:
        """Returns each upload's folder. The user may have other things beside them."""
        return [path.parent for path in self.folder.glob("*/upload.json") if re.fullmatch(ID_PATTERN, path.parent.name)]

    def get(self, upload_id: str) -> tuple[Upload, Path]:
        folder = self.folder / upload_id
        if not re.fullmatch(ID_PATTERN, upload_id) or not folder.is_dir():
            raise NotFoundError(
                f"no upload {upload_id[:40]}", code="unknown-upload", request="send the file to POST /uploads first"
            )
        try:
            return Upload.model_validate_json((folder / "upload.json").read_bytes()), folder / CONTENT
        except (ValueError, FileNotFoundError):
            raise DamagedError(f"the upload {upload_id} is damaged; send the file again") from None

    def table(self, upload_id: str, served: bool = False) -> TableFile:
        upload, path = self.get(upload_id)
        return TableFile.read(path, upload.encoding, upload.name, served)
