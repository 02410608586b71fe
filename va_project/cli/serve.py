"""`va serve`: one part of an installation, set up by environment variables alone."""

from typing import Annotated

import typer

from va_project.cli.client import Failure
from va_project.serving import parts

commands = typer.Typer(help="Run one part of a production installation.", no_args_is_help=True)


@commands.command()
def web(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    processes: Annotated[int | None, typer.Option(min=1, help="Default: half the cores, 2 to 8.")] = None,
) -> None:
    """The API and the web app."""
    parts.web(host, port, processes=processes).become()


@commands.command()
def worker(
    queues: Annotated[list[str], typer.Argument(help=f"Of {', '.join(parts.QUEUES)}.")],
    concurrency: Annotated[int | None, typer.Option(min=1, help="Default: by queue and cores.")] = None,
) -> None:
    """A worker. On SIGTERM it takes no more jobs, and finishes or hands back those that it has."""
    try:
        part = parts.worker(queues, concurrency=concurrency)
    except ValueError as error:
        raise Failure(str(error)) from error
    part.become()


@commands.command()
def scheduler() -> None:
    """The clock that has delayed and abandoned jobs taken up. Run one; a second does no harm."""
    parts.scheduler().become()
