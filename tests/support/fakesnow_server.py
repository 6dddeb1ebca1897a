"""fakesnow's server, run by its own Python: `fakesnow_server.py PORT LOG`.

It adds what fakesnow lacks and the driver needs: the login fields that connector 5 requires, a
fixed EXPLAIN plan, and cancelling by session. Each request is appended to LOG as a JSON line.
"""

import gzip
import json
import re
import sys
from importlib import import_module
from itertools import count

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

server = import_module("fakesnow.server")  # a function of that name hides the module

SCAN_BYTES = 5_000_000_000
session_ids = count(1)
tokens = {}


async def recorded(request):
    body = await request.body()
    body = json.loads(gzip.decompress(body) if "content-encoding" in request.headers else body)
    with open(sys.argv[2], "a") as log:  # noqa: PTH123
        print(json.dumps({"query": dict(request.query_params), **body}), file=log)
    return body


async def login(request):
    await recorded(request)
    reply = json.loads((await server.login_request(request)).body)
    session_id = next(session_ids)
    tokens[session_id] = reply["data"]["token"]
    reply["data"] |= {"masterToken": "master", "sessionId": session_id}
    return JSONResponse(reply)


def single_cell(text):
    column = {"name": "content", "type": "text", "nullable": True, "length": len(text)}
    data = {"rowtype": [column], "rowset": [[text]], "queryResultFormat": "json", "total": 1}
    return JSONResponse({"success": True, "data": {**data, "queryId": "0", "returned": 1}})


async def query(request):
    sql = (await recorded(request))["sqlText"]
    if sql.startswith("EXPLAIN USING JSON"):
        return single_cell(json.dumps({"GlobalStats": {"bytesAssigned": SCAN_BYTES}}))
    if cancel := re.fullmatch(r"SELECT SYSTEM\$CANCEL_ALL_QUERIES\((\d+)\)", sql):
        server.sessions[tokens[int(cancel[1])]]._duck_conn.interrupt()
        return single_cell("cancelled")
    reply = await server.query_request(request)
    if reply.status_code != 500:
        return reply
    # fakesnow crashes on a value that it cannot convert, and on an interrupt.
    data = {"errorCode": "100038", "sqlState": "22018"}
    return JSONResponse({"success": False, "code": "100038", "message": "failed", "data": data})


async def expire(_):
    server.sessions.clear()
    return JSONResponse({})


if __name__ == "__main__":
    routes = [
        Route("/session/v1/login-request", login, methods=["POST"]),
        Route("/queries/v1/query-request", query, methods=["POST"]),
        Route("/expire", expire),
        *server.routes,
    ]
    uvicorn.run(Starlette(routes=routes), host="127.0.0.1", port=int(sys.argv[1]))
