"""The overview of what has been checked."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from sayso.page.overview import OverviewPage
from sayso.server.pages.answer_filters import SCOPE, filters_of, for_store
from sayso.server.pages.shell import linker, show
from sayso.server.service import CurrentService

router = APIRouter(include_in_schema=False)


@router.get("/overview")
def overview(request: Request, service: CurrentService) -> Response:
    filters = {name: text for name, text in filters_of(request).items() if name in SCOPE}
    counts = service.store.overview(**for_store(filters))
    return show(
        request,
        "overview.html",
        view=OverviewPage(counts.days, counts.labels),
        facets=counts.facets,
        filters=filters,
        link=linker("/answers", filters),
    )
