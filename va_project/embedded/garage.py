"""Garage, the embedded S3 server."""

import json
import socket
import subprocess
from pathlib import Path

from django.conf import settings

from va_project.embedded.layout import LOOPBACK, Layout
from va_project.embedded.processes import Service, StartFailed, Supervisor
from va_project.home import write_private
from va_project.serving import preparation


def _command(home: Path, programs: Path) -> list[str]:
    return [f"{programs}/garage", "--config", str(home / "garage" / "garage.toml")]


def start(supervisor: Supervisor, home: Path, programs: Path, layout: Layout, host: str) -> None:
    folder = home / "garage"
    folder.mkdir(mode=0o700, exist_ok=True)
    # SQLite with both fsyncs: the default engine can be left corrupt by a power cut.
    write_private(
        folder / "garage.toml",
        f"""\
metadata_dir = {json.dumps(str(folder / "meta"), ensure_ascii=False)}
data_dir = {json.dumps(str(folder / "data"), ensure_ascii=False)}
db_engine = "sqlite"
metadata_fsync = true
data_fsync = true
replication_factor = 1
compression_level = "none"
block_size = "4M"
rpc_bind_addr = "{LOOPBACK}:{layout.ports["garage"]}"
rpc_public_addr = "{LOOPBACK}:{layout.ports["garage"]}"
rpc_secret = "{layout.garage_secret}"

[s3_api]
s3_region = "{settings.S3_REGION}"
api_bind_addr = "{socket.gethostbyname(host)}:{layout.ports["s3"]}"
""",
    )
    # It would wait ten seconds for idle connections, and what it has acknowledged is on disk already.
    command = [*_command(home, programs), "server"]
    supervisor.start(Service("garage", command, stop_within_s=2, env={"RUST_LOG": "warn"}))


def provision(supervisor: Supervisor, home: Path, programs: Path, layout: Layout) -> None:
    """Make whatever of the cluster layout, the key and the bucket is not there yet."""

    def garage(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*_command(home, programs), *arguments], capture_output=True, text=True)

    def must(*arguments: str) -> str:
        if (result := garage(*arguments)).returncode:
            raise StartFailed(f"garage {' '.join(arguments[:2])} failed: {result.stderr}")
        return result.stdout

    supervisor.wait_until("Garage", lambda: garage("status").returncode == 0)
    cluster = json.loads(must("json-api", "GetClusterStatus"))
    if cluster["layoutVersion"] == 0:
        # With one node the capacity is a weight, not a limit.
        must("layout", "assign", "--zone=local", "--capacity=1T", cluster["nodes"][0]["id"])
        must("layout", "apply", "--version=1")
    if garage("key", "info", layout.s3_key_id).returncode:
        key = {"accessKeyId": layout.s3_key_id, "secretAccessKey": layout.s3_secret, "name": "va"}
        must("json-api", "ImportKey", json.dumps(key))
    if garage("bucket", "info", settings.S3_BUCKET).returncode:
        must("bucket", "create", settings.S3_BUCKET)
    must("bucket", "allow", "--read", "--write", "--owner", settings.S3_BUCKET, "--key", layout.s3_key_id)
    preparation.prepare_bucket()
