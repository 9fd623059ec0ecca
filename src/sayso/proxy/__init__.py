"""`sayso proxy`: stands between any client and a model's API, and checks what the model says."""

from sayso.proxy.app import Proxy
from sayso.proxy.upstream import Upstream

__all__ = ["Proxy", "Upstream"]
