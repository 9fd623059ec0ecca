"""The review page's routes. `sayso.page` draws what they fetch."""

from sayso.server.pages import answers, documents, exports, fields, labelling, overview, shell, trying

ROUTERS = (
    shell.router,
    answers.router,
    labelling.router,
    overview.router,
    fields.router,
    documents.router,
    exports.router,
    trying.router,
)
