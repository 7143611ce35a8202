"""Execute the notebook on standard input, and write it to standard output.

Execution stops at the first cell that fails; its error is among its outputs.
"""

import contextlib
import sys

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError


def main() -> None:
    """Run in the kernel that the notebook names, in the current folder."""
    notebook = nbformat.reads(sys.stdin.buffer.read().decode(), as_version=4)
    client = NotebookClient(
        notebook, timeout=None, startup_timeout=300, record_timing=False
    )
    with contextlib.suppress(CellExecutionError):
        client.execute()
    sys.stdout.buffer.write(nbformat.writes(notebook).encode())


if __name__ == "__main__":
    main()
