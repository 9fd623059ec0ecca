"""How business documents word their common fields. Any other name is matched by its own words."""

from sayso.text.words import stem, stems, word_set

Phrase = tuple[str, ...]

# Each line names a concept, then its wordings. Those after ">" are cues: a text may use them for the
# concept, but a field of that name is something else.
_WORDINGS = """
total: total, grand total, amount due, total due, balance due, amount payable, total payable > payable,
  to pay, gesamt, gesamtbetrag, summe, totale, totaal, ttc, jumlah, 合计, 总计
subtotal: subtotal, sub total > before tax, excluding tax, net amount, net total, zwischensumme, 小计
tax: tax, vat, gst, hst, sales tax > mwst, mw st, tva, iva
tip: tip, gratuity
discount: discount, rebate > off, coupon, savings
price: price, cost, fee, charge > rate, fare
unit_price: unit price, unit cost, price each > price, rate, each, apiece
line_total: line total, line amount, extended price > amount, total
quantity: quantity, qty > units, pcs, pieces, count
product: product, item, description, article > service, goods
salary: salary, wage, compensation, remuneration > pay, earn
revenue: revenue, turnover > sales
profit: profit, income, earnings > loss
staff: employees, headcount, staff > people, workers
weight: weight, weigh, mass
height: height > tall
width: width > wide
length: length > long
age: age > years old
start: start, begin, commence, commencement > began, effective, from, open
end: end, finish > until, through, till, expire, terminate, close
expiry: expiry, expire, expiration, valid until > exp, valid through, valid to, use by,
  best before, end, until
effective: effective > as of, commence, commencement, start, begin, takes effect
due: due, deadline > pay by, payable by, no later than
issue: issue, issuance
signing: sign, signature, execution > executed
birth: birth, dob, birthday
delivery: delivery, deliver > arrive, eta
departure: departure, depart > leave, dep, from
arrival: arrival, arrive > land, arr
origin: origin > from, depart
destination: destination > to, arrive
term: term, duration > remain in effect, remain in force, in full force, continue, terminate, expire, last,
  runs for, valid for
law: jurisdiction, governing law, applicable law, choice of law > governed
party: party, counterparty, signatory, contracting party
issuer: vendor, supplier, seller, merchant, issuer, company, store, shop, business, retailer, restaurant,
  provider > sold by, issued by, remit to, pay to, payable to, from
customer: customer, client, buyer, purchaser, bill to, billing > sold to, invoice to, guest
shipping: shipping, ship to, shipment > deliver to, delivery, freight, postage, consignee
sender: sender > from
recipient: recipient, addressee > to, dear
landlord: landlord, lessor
tenant: tenant, lessee, renter
author: author > written by, by
surname: surname, last name, family name > name
forename: first name, given name, forename > name
phone: phone, telephone, tel > mobile, cell, call, ph
email: email, e mail
website: website, url > web, site
postcode: postcode, postal code, zip, zip code
order: purchase order, po
invoice: invoice, inv > bill
account: account, acct
reference: reference, ref
number: number, no, num, nr, id, identifier, code > ref, reference
address: address, addr > located, offices at
monthly: monthly, per month > a month, each month, every month, pcm
annual: annual, yearly, per year, per annum > a year, each year, every year
weekly: weekly, per week > a week
daily: daily, per day > a day, diem
hourly: hourly, per hour > an hour
maximum: maximum, max > up to, at most, limit, cap, high, exceed
minimum: minimum, min > at least, low
average: average, avg, mean
temperature: temperature, temp
automatic: auto, automatic, automatically
allowed: allowed, permitted > welcome, accepted
required: required, mandatory > must, needed
previous: previous, prior, former, old, original
"""


def _phrases(listed: str) -> list[Phrase]:
    return [stems(phrase) for phrase in listed.split(",") if phrase.strip()]


CONCEPT_OF: dict[Phrase, str] = {}
WORDINGS: dict[str, list[Phrase]] = {}
for _line in _WORDINGS.replace("\n  ", " ").strip().splitlines():
    _concept, _, _listed = _line.partition(":")
    _names, _, _cues = _listed.partition(">")
    CONCEPT_OF |= dict.fromkeys(_phrases(_names), _concept)
    WORDINGS[_concept] = _phrases(_names) + _phrases(_cues)

KIND_WORDS = word_set(
    "amount value date time timestamp name number no num nr id identifier code count address type text list "
    "info details data level figure period full current new percent percentage rate flag iso"
)
"""They say what sort of value a field holds. A label need not repeat them."""

DOCUMENT_WORDS = word_set(
    "invoice inv receipt bill document doc contract agreement lease order purchase transaction "
    "statement letter"
)
"""They name the document itself, so a label need not repeat them either."""

QUALIFIERS = word_set(
    "sub subtotal previous prior former old original late minimum maximum average unit tax vat gst discount "
    "deposit due delivery expiry expire birth fax forecast budget target"
)
"""A label with one of these names another thing than the same label without it."""

MONEY_QUALIFIERS = word_set("sub subtotal unit tax vat gst discount")
"""These do not change which date is meant: a tax invoice's date is its date."""

# A label with a word from one side does not name a field that is on another side.
OPPOSITES = [
    [word_set(side) for side in line.split("|")]
    for line in """start begin commence effective | end finish expiry expire terminate
    minimum min lowest low | maximum max highest high | average avg
    net | gross
    monthly | annual annually yearly | weekly | daily | hourly
    departure depart origin | arrival arrive destination
    vendor supplier seller merchant | customer client buyer purchaser
    billing | shipping
    landlord lessor | tenant lessee
    employer | employee
    lender | borrower
    first given | last surname family
    opening | closing
    invoice | order po | account
    phone telephone tel | fax""".splitlines()
]

DEDUCTIONS = word_set("discount rebate refund credit loss cash paid payment deposit expense cost saving")
"""Documents print these with or without a minus."""

PREVIOUS, MINIMUM, MAXIMUM, START, END = map(stem, ("previous", "minimum", "maximum", "start", "end"))
