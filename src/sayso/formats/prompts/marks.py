"""The names by which prompts mark their parts, in a label, a heading or a tag."""

# ruff: noqa: SIM905

MATERIAL = frozenset(
    """context contexts document documents doc docs passage passages article articles excerpt excerpts
    snippet snippets chunk chunks source sources text texts transcript results result knowledge evidence
    information data content contents file files notes report table log logs references faq email
    contract paper abstract policy page pages records kontext dokument dokumente contexte texte contexto
    documento documentos texto 上下文 文档 资料 参考资料""".split()
)
"""What is handed over to be answered from."""

EVERYDAY = frozenset(
    """information data content contents file files notes report log logs email policy page records
    result""".split()
)
"""Those that people also put before their own details and orders, as in "Delivery notes:"."""

FETCHED = frozenset(
    """retrieved relevant context search reference source provided structured meeting""".split()
)
"""What makes an everyday label one for material."""

OWN = frozenset(
    """question questions query request task instruction instructions prompt message user human customer
    input answer response history conversation chat draft rules format reminder summary claim frage
    antwort pregunta respuesta réponse 问题 回答""".split()
)
"""What the person or the agent says."""
