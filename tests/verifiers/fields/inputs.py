import json

from sayso.records import SupportInput


def field_input(target, value, *texts, value_type=None, context=None):
    about = (
        {} if context is None else {"context": context if isinstance(context, str) else json.dumps(context)}
    )
    evidence = [{"id": f"e{n}", "excerpt": text, "locator": "test", **about} for n, text in enumerate(texts)]
    named = {key: given for key, given in (("target", target), ("valueType", value_type)) if given}
    return SupportInput.from_dict({"candidateId": "c", "value": value, "evidence": evidence, **named})
