"""Assembles the routes behind the guard."""

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import Response

from sayso import __version__
from sayso.server import checking, openapi, pages, sign_in, stored
from sayso.server.guard import HEALTH, Guard
from sayso.server.pages.shell import failure
from sayso.server.replies import json_reply
from sayso.server.service import CurrentService, Service

_operations = APIRouter(tags=["Operations"])


@_operations.get(HEALTH)
async def health(service: CurrentService) -> Response:
    """200 while the store can be read, and 503 while it cannot. It needs no token."""
    await run_in_threadpool(service.store.ping)
    return json_reply({"status": "ok"})


@_operations.get("/metrics", response_class=Response)
async def metrics(service: CurrentService) -> Response:
    """Metrics for Prometheus."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)


async def _on_error(request: Request, error: Exception) -> Response:
    return failure(request, error)


def create_app(service: Service) -> FastAPI:
    """Return the ASGI application. Whoever runs it must keep it on loopback unless a token is set."""
    app = FastAPI(
        title="Sayso",
        version=__version__,
        summary="Checks whether evidence supports what a model said.",
        # The framework's documentation pages load scripts from another host.
        docs_url=None,
        redoc_url=None,
        # Its telemetry would hand request bodies and exceptions to any exporter in the process.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses=openapi.ERRORS,
        exception_handlers={HTTPException: _on_error, RequestValidationError: _on_error},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.add_middleware(Guard, service=service)
    for router in (checking.router, stored.router, _operations, sign_in.router, *pages.ROUTERS):
        app.include_router(router)
    vars(app)["openapi"] = lambda: openapi.describe(app, needs_token=bool(service.settings.token))
    return app
