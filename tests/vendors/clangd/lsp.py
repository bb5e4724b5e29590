"""Asks clangd what an editor would: the diagnostics of open files, and where a name is defined."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import unquote, urlparse

ERROR, WARNING = 1, 2


class Problem(NamedTuple):
    file: str
    line: int  # from 1
    message: str


class Editor:
    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self.requests, self.answers = requests, answers
        self.ask("initialize", capabilities={})

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.requests.flush()

    def receive(self) -> Any:
        length = int(self.answers.readline().split(b":")[1])
        self.answers.readline()
        return json.loads(self.answers.read(length))

    def ask(self, method: str, **params: Any) -> Any:
        self.send(id=1, method=method, params=params)
        while "method" in (message := self.receive()):
            pass
        return message["result"]

    def open(self, texts: dict[Path, str], worst: int = ERROR) -> list[Problem]:
        """Opens each file with that text, which need not be saved. Returns what clangd shows."""
        waiting = set(texts)
        for path, text in texts.items():
            document = {"uri": path.as_uri(), "languageId": "c", "version": 1, "text": text}
            self.send(method="textDocument/didOpen", params={"textDocument": document})
        problems = []
        while waiting:
            params = self.receive().get("params", {})
            if "diagnostics" in params and path_of(params["uri"]) in waiting:
                path = path_of(params["uri"])
                waiting.remove(path)
                problems += [Problem(path.name, each["range"]["start"]["line"] + 1, each["message"])
                             for each in params["diagnostics"] if each["severity"] <= worst]
        return sorted(problems)

    def defining_file(self, path: Path, line: int, column: int) -> Path:
        places = self.ask("textDocument/definition", textDocument={"uri": path.as_uri()},
                          position={"line": line - 1, "character": column - 1})
        return path_of(places[0]["uri"])


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


@contextmanager
def start_editor(database_dir: Path) -> Iterator[Editor]:
    command = [os.environ.get("CLKILN_TEST_CLANGD", "clangd"), "--background-index=false",
               "--enable-config=false", "--clang-tidy=false", "--pch-storage=memory",
               "--log=error", f"--compile-commands-dir={database_dir}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        try:
            yield Editor(server.stdin, server.stdout)
        finally:
            server.kill()
