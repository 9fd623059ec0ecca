import pytest

from sayso.text.languages import language_in, language_of_record
from sayso.text.sentences import sentence_spans

SPANISH = ["Su pedido salió ayer del almacén y llegará el viernes por la tarde."]
ENGLISH = ["Your order left the warehouse yesterday and will arrive on Friday."]


@pytest.mark.parametrize(
    ("sentence", "answer", "question", "language"),
    [
        ("Die Bestellung ist seit gestern unterwegs.", [], None, "de"),
        ("Заказ отправлен.", [], None, "ru"),
        ("Pesanan Anda sudah dikirim kemarin sore.", [], None, "id"),
        ("Listo.", SPANISH, None, "es"),
        ("Listo.", [], "¿Puedes cancelar mi pedido de ayer?", "es"),
        ("Done!", SPANISH, None, "es"),
        ("Done!", ENGLISH, "¿Puedes cancelar mi pedido de ayer?", "en"),
        ("Plan: Pro; Total: 45", SPANISH, None, "es"),
        ("kubectl -n ssa-test rollout status", ENGLISH, None, "en"),
        ("La actualización no modificó ningún registro.", [], "Marca como pagada la factura.", "es"),
        ("$64.50", [], None, "en"),
        ("Zoë's café in La Paz is open.", [], None, "en"),
        ("ℹ️ Order Shipped", [], None, "en"),
        ("① Open Settings", [], None, "en"),
        ("½ Cup Sugar", [], None, "en"),
        ("Part Ⅲ", [], None, "en"),
        ("ʻIolani Palace", [], None, "en"),
        ("𝐁𝐨𝐥𝐝 𝐭𝐞𝐱𝐭 is here.", [], None, "en"),
        ("Jon Adeyemi.", [], None, "en"),
        ("The bill-to name is 北辰電工株式会社.", [], None, "en"),
        ('The server said "no se pudo abrir el archivo de datos".', [], None, "en"),
        ('El servidor devolvió "connection refused by the remote host" otra vez.', [], None, "es"),
        ("El Galaxy Watch Ultra Active cuesta 499 € con la correa.", [], None, "es"),
        ("Galaxy Watch Ultra 已发货。", [], None, "zh"),
        ("Le message a été mis en quarantaine.", [], "Que s'est-il passé avec ce courriel ?", "fr"),
        ("合計: 1200円", ["ご注文は昨日発送されました。"], None, "ja"),
        ("Su vuelo fue cancelado por la tormenta de ayer.", ENGLISH * 3, None, "es"),
        ("주문이 배송되었습니다.", [], None, "ko"),
    ],
)
def test_a_sentences_language(sentence, answer, question, language):
    assert language_in(sentence, answer, question) == language


@pytest.mark.parametrize(
    ("record", "is_foreign"),
    [
        (
            {"status": "delayed", "note": "Das Paket wurde beim Nachbarn abgegeben, weil niemand da war."},
            True,
        ),
        ({"status": "発送済み", "note": "明日の午前中にお届けする予定です"}, True),
        ({"name": "田中太郎", "status": "shipped", "carrier": "by air", "warehouse": "north"}, False),
        ({"guest": "María José García López", "city": "Ciudad de México", "status": "confirmed"}, False),
        ({"temp c": "low", "mode": "eco", "target": "auto", "humidity": "ok", "fan": "idle"}, False),
    ],
)
def test_names_and_keys_do_not_make_a_record_foreign(record, is_foreign):
    assert (language_of_record(record, list(record.values())) not in (None, "en")) is is_foreign


@pytest.mark.parametrize(
    "sentences",
    [
        ["Der Termin ist am 12. Juni im 3. Stock.", " Er kostet 40 € inkl. MwSt. pro Person."],
        ["Vom 3. bis 5. April ist zu, bzw. nur vormittags offen.", " Danach nicht."],
        ["Es sind 12.", " Davon fehlen 2 Mio. Euro."],
        ["La Sra. García llega a las 9 a. m. del lunes.", " ¿Algo más?"],
        ["Il a dit « C'est fini. »", " Bon voyage !"],
        ["ご注文は発送済みです。", "「明日届きます。」と書かれています。", "よろしいですか？"],
        ["订单已发货!", "明天（周二。上午）到。"],
        ["Keep that in mind.", " It is a hidden gem.", " I am 42.", " My plan is Pro."],
        ["Es dauert mind. drei Tage, gem. dem Vertrag.", " Danach nicht."],
        ["It rose to 12.", " April was worse."],
    ],
)
def test_sentences_of_other_languages(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == [each.strip() for each in sentences]
