"""Server programs from conda-forge, installed into the home on first use."""

import asyncio
import platform
from collections.abc import Callable
from pathlib import Path

from va_project.embedded.processes import StartFailed

# PostgreSQL's major version is part of the data folder's format.
SPECS = {
    "DATABASE_URL": ["postgresql 18.*", "pgvector >=0.8.1"],
    "REDIS_URL": ["redis-server 8.*"],
    "S3_ENDPOINT_URL": ["garage 2.*"],
}


def install(specs: list[str], prefix: Path, say: Callable[[str], None]) -> Path:
    """Gives the folder of the programs."""
    receipt = prefix / "va-installed"
    if specs and not (receipt.exists() and set(specs) <= set(receipt.read_text().splitlines())):
        asyncio.run(_install(specs, prefix, say))
        receipt.write_text("\n".join(specs))
    return prefix / "bin"


async def _install(specs: list[str], prefix: Path, say: Callable[[str], None]) -> None:
    import rattler
    from rattler.exceptions import GatewayError, InstallerError, SolverError

    say(f"Looking up {', '.join(specs)} on conda-forge")
    try:
        records = await rattler.solve(
            ["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()
        )
        say(
            f"Installing {len(records)} packages ({sum(record.size or 0 for record in records) / 1e6:.0f} MB)"
        )
        await rattler.install(records, prefix, show_progress=True)
    except SolverError as error:
        raise StartFailed(
            f"conda-forge has no build of a service for {platform.system()} {platform.machine()}: {error}\n"
            f"Run that service yourself and name it in {', '.join(SPECS)}."
        ) from error
    except (GatewayError, InstallerError) as error:
        raise StartFailed(f"The services could not be downloaded from conda-forge: {error}") from error
