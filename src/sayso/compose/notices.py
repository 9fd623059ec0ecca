"""The Composer's own words in each language. English is in `ComposeOptions`."""

from typing import NamedTuple


class Notices(NamedTuple):
    withheld_notice: str
    unverified_notice: str
    rejected_notice: str
    placeholder: str
    lead_in: str


NOTICES = {
    "de": Notices(
        "Ein Teil dieser Antwort wurde zurückgehalten, weil er nicht überprüft werden konnte.",
        "Diese Antwort wurde zurückgehalten, weil sie nicht überprüft werden konnte.",
        "Diese Antwort wurde zurückgehalten, weil sie nicht mit ihren Quellen übereinstimmt.",
        "(zurückgehalten)",
        "Einzelheiten:",
    ),
    "es": Notices(
        "Se ha omitido parte de esta respuesta porque no se pudo verificar.",
        "Se ha omitido esta respuesta porque no se pudo verificar.",
        "Se ha omitido esta respuesta porque no concuerda con sus fuentes.",
        "(omitido)",
        "Detalles:",
    ),
    "fr": Notices(
        "Une partie de cette réponse a été masquée, car elle n’a pas pu être vérifiée.",
        "Cette réponse a été masquée, car elle n’a pas pu être vérifiée.",
        "Cette réponse a été masquée, car elle ne concorde pas avec ses sources.",
        "(masqué)",
        "Détails :",
    ),
    "it": Notices(
        "Una parte di questa risposta è stata omessa perché non è stato possibile verificarla.",
        "Questa risposta è stata omessa perché non è stato possibile verificarla.",
        "Questa risposta è stata omessa perché non concorda con le sue fonti.",
        "(omesso)",
        "Dettagli:",
    ),
    "ja": Notices(
        "この回答の一部は、確認できなかったため表示していません。",
        "この回答は、確認できなかったため表示していません。",
        "この回答は、情報源の内容と一致しないため表示していません。",
        "（非表示）",
        "詳細：",
    ),
    "ko": Notices(
        "이 답변의 일부는 확인할 수 없어 표시하지 않았습니다.",
        "이 답변은 확인할 수 없어 표시하지 않았습니다.",
        "이 답변은 출처의 내용과 일치하지 않아 표시하지 않았습니다.",
        "(표시 안 함)",
        "세부 정보:",
    ),
    "nl": Notices(
        "Een deel van dit antwoord is weggelaten omdat het niet kon worden gecontroleerd.",
        "Dit antwoord is weggelaten omdat het niet kon worden gecontroleerd.",
        "Dit antwoord is weggelaten omdat het niet overeenkomt met de bronnen.",
        "(weggelaten)",
        "Details:",
    ),
    "pt": Notices(
        "Parte desta resposta foi omitida porque não foi possível verificá-la.",
        "Esta resposta foi omitida porque não foi possível verificá-la.",
        "Esta resposta foi omitida porque não está de acordo com as suas fontes.",
        "(omitido)",
        "Detalhes:",
    ),
    "zh": Notices(
        "此回答的部分内容因无法核实而未予显示。",
        "此回答因无法核实而未予显示。",
        "此回答因与其来源不符而未予显示。",
        "（未显示）",
        "详情：",
    ),
}
