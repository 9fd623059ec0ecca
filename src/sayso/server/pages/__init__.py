"""The review page's routes. `sayso.page` draws what they fetch."""

from sayso.server.pages import answers, fields, labelling, overview, shell

ROUTERS = (shell.router, answers.router, labelling.router, overview.router, fields.router)
