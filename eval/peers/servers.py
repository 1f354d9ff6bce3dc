"""The two servers of a comparison, each on a free port of loopback for the length of a `with`."""

import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from live_turn import PATIENCE_S
from peer_models import CHECKOUT, GGUF, THREADS

LOOPBACK = "127.0.0.1"

# Without these glibc hands CTranslate2's buffers back after every clip, which slows the peer.
PEER_ENVIRONMENT = {
    # The file that this names would move llama.cpp's server off loopback.
    **{name: value for name, value in os.environ.items() if name != "CONFIG_FILE"},
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(2**30),
    "LOGURU_LEVEL": "ERROR",
}


@dataclass(frozen=True)
class Server:
    url: str
    began: float
    ready_s: float


def answers(url: str) -> bool:
    try:
        with urllib.request.urlopen(url, timeout=PATIENCE_S):
            return True
    except OSError:
        return False


@contextmanager
def running(name: str, start: Callable[[int, int], subprocess.Popen[bytes]], probe: str) -> Iterator[Server]:
    """`start` takes the port, and the descriptor for the server's output."""
    with socket.create_server((LOOPBACK, 0)) as unused:
        port = unused.getsockname()[1]
    url, began = f"http://{LOOPBACK}:{port}", time.perf_counter()
    with tempfile.TemporaryFile("w+") as log, start(port, log.fileno()) as process:
        try:
            while not answers(url + probe):
                if process.poll() is not None or time.perf_counter() > began + PATIENCE_S:
                    log.seek(0)
                    raise RuntimeError(f"{name} did not start: {log.read()[-2000:]}")
                time.sleep(0.05)
            yield Server(url, began, time.perf_counter() - began)
        finally:
            process.terminate()


def partial_archives() -> set[Path]:
    return set((CHECKOUT / ".build/lib").glob("classes-partial*"))


@contextmanager
def antiphon() -> Iterator[Server]:
    """With the built-in turn detector, which needs no download. A build's first server archives its classes first."""

    def start(port: int, log: int) -> subprocess.Popen[bytes]:
        command = [str(CHECKOUT / "antiphon"), "serve", "--device", "cpu", "--port", str(port)]
        return subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"ANTIPHON_GATEWAY_VAD": "adaptive"})

    # A server that was stopped early leaves its partial archive.
    earlier = partial_archives()
    with running("Antiphon", start, "/health") as server:
        # /health may answer a moment before the archive is begun.
        time.sleep(3)
        while partial_archives() - earlier:
            if time.perf_counter() > server.began + 5 * PATIENCE_S:
                raise RuntimeError("Antiphon did not finish archiving its classes")
            time.sleep(1)
        yield server


def llama() -> AbstractContextManager[Server]:
    def start(port: int, log: int) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "llama_cpp.server", f"--model={GGUF}", "--logits_all=0", "--flash_attn=1"]
        command += [f"--n_threads={THREADS}", f"--n_threads_batch={THREADS}", "--use_mlock=0"]
        # It takes its address from these variables before any flag.
        address = {"HOST": LOOPBACK, "PORT": str(port)}
        return subprocess.Popen(command, stdout=log, stderr=log, env=PEER_ENVIRONMENT | address)

    return running("llama.cpp", start, "/v1/models")
