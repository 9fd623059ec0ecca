"""The review page's routes. `sayso.page` draws what they fetch."""

from sayso.server.pages import answers, fields, shell

ROUTERS = (shell.router, answers.router, fields.router)
