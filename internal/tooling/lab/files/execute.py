"""Execute the notebook on standard input, up to the first cell that fails.

Standard output gets one line of JSON, with a report for each cell, and then the
notebook with its outputs. Both are written even if the kernel dies. verdict.go
reads the reports, and decides whether the run succeeded.
"""

import contextlib
import dataclasses
import json
import sys
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

# The kernel's reply to a cell overtakes the cell's outputs, which travel on another
# socket. By default nbclient waits 4 seconds for them, and then drops the rest.
# GoNB queues outputs without limit, so they all arrive unless the connection breaks.
# The wait ends with the last output, or when the kernel dies.
OUTPUT_WAIT_SECONDS = 3600


@dataclasses.dataclass
class Report:
    """What became of one cell. It mirrors cellReport in verdict.go."""

    status: str = "unreached"  # then "skipped", "started" or the status of the reply
    error: str = ""  # the message in a reply that is not "ok"
    complete: bool = False  # the kernel's last message for the cell has arrived


def execute(notebook: Any, reports: list[Report]) -> None:
    """Run the notebook in the kernel that it names, and fill the reports in."""

    def on_reached(cell: Any, cell_index: int) -> None:
        reports[cell_index].status = "skipped"  # unless on_sent follows

    def on_sent(cell: Any, cell_index: int) -> None:
        reports[cell_index].status = "started"

    def on_reply(cell: Any, cell_index: int, execute_reply: Any) -> None:
        report = reports[cell_index]
        report.status = execute_reply["content"]["status"]
        report.error = execute_reply["content"].get("evalue", "")
        report.complete = "iopub.status.idle" in cell.metadata.execution

    client = NotebookClient(
        notebook,
        timeout=None,
        startup_timeout=300,
        iopub_timeout=OUTPUT_WAIT_SECONDS,
        record_timing=True,  # notes in cell.metadata.execution which messages came
        on_cell_start=on_reached,
        on_cell_execute=on_sent,
        on_cell_executed=on_reply,
    )
    # The reports show both of these, and a traceback would add nothing.
    with contextlib.suppress(CellExecutionError, DeadKernelError):
        client.execute()


def main() -> None:
    """Run in the current folder."""
    notebook = nbformat.reads(sys.stdin.buffer.read().decode(), as_version=4)
    reports = [Report() for _ in notebook.cells]
    try:
        execute(notebook, reports)
    finally:
        line = json.dumps([dataclasses.asdict(report) for report in reports])
        sys.stdout.buffer.write(line.encode() + b"\n")
        sys.stdout.buffer.write(nbformat.writes(notebook).encode())


if __name__ == "__main__":
    main()
