"""Puts the part of ClickHouse's HTTP interface that wenshu uses in front of chDB.

chDB is ClickHouse's engine as a library. The SQL, the settings, the formats and the
error texts are the engine's own; HTTP, accounts and KILL QUERY are imitated here.
The users readonly1 and readonly2 have that mode in their profile.

Usage: clickhouse_server.py DATA_FOLDER PORT
"""

import re
import sys
from base64 import b64decode
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import chdb

running: dict[str, Any] = {}
killed: set[str] = set()


def quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def run(sql: str, settings: dict[str, str], user: str) -> bytes:
    if kill := re.fullmatch(r"KILL QUERY WHERE query_id = '(.*)' ASYNC", sql):
        killed.add(kill[1])
        return b""
    query_id = settings.pop("query_id", "")
    output = settings.pop("default_format", "TabSeparated")
    connection = chdb.connect(sys.argv[1])
    try:
        connection.query(f"USE `{settings.pop('database', 'default')}`")
        if user.startswith("readonly"):
            connection.query(f"SET readonly = {user[-1]}")
        if settings:
            pairs = (f"{name} = {quote(value)}" for name, value in settings.items())
            connection.query("SET " + ", ".join(pairs))
        running[query_id] = connection
        return bytes(connection.query(sql, output).bytes())
    finally:
        running.pop(query_id, None)
        connection.close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        sql = self.rfile.read(int(self.headers["Content-Length"])).decode()
        account = b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        settings = dict(parse_qsl(urlsplit(self.path).query))
        try:
            status, body = HTTPStatus.OK, run(sql, settings, account.decode().split(":")[0])
        except Exception as error:  # noqa: BLE001
            status, body = HTTPStatus.INTERNAL_SERVER_ERROR, str(error).encode()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def service_actions(self) -> None:
        for query_id in killed & set(running):
            if connection := running.get(query_id):
                connection.interrupt()


if __name__ == "__main__":
    engine = chdb.connect(sys.argv[1])  # keeps it open between requests
    Server(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever(poll_interval=0.05)
