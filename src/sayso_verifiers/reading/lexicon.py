"""Classes of everyday English words, as stems."""

from functools import lru_cache

from sayso_verifiers.reading.words import word_set

# Words that name the same field or action. Prepositions count: "from" says that a place is an origin.
_SYNONYMS = [
    word_set(line)
    for line in """
    price cost fee fare charge amount pay payment worth priced bill spend payout rate
    total sum overall altogether
    balance funds amount
    owe balance due outstanding principal
    current new now latest
    old original previous former prior initial
    sender payer from
    recipient payee receiver beneficiary to
    population residents inhabitants people
    chance probability likelihood
    expected estimated forecast
    bed bedroom
    bath bathroom
    parcel package shipment
    quantity qty count number stock units inventory left remaining available
    start begin open from depart departure leave origin source since
    end finish close until to arrive arrival destination target complete land
    expire expiry expiration valid until ends ttl
    due deadline
    duration last take long length runtime elapsed
    size big large capacity
    weight weigh heavy mass
    height tall high
    temperature temp degrees
    maximum max limit cap high highest peak most quota
    minimum min low lowest least
    average avg mean
    rating rated stars score
    name named called title
    id identifier number reference ref code
    address located location situated based place street
    city town located based
    phone telephone tel mobile call
    email mail
    birth dob birthday
    age old
    owner own belongs assignee assigned responsible
    author write by creator
    status state
    type kind category class tier level
    create make open add new book reserve schedule place register file submit set
    update change modify edit set move switch upgrade downgrade adjust rename reschedule add replace turn \
    bump raise lower scale patch
    delete remove erase drop purge clear
    cancel cancellation void revoke terminate
    send email mail notify message forward issue dispatch deliver post share
    refund reimburse repay
    transfer move send wire pay
    deploy release ship rollout publish
    restart reboot
    search find look list query results
    booking reservation appointment
    buy purchase order
    customer client user member account
    employee staff headcount worker person
    baggage bag luggage
    repository repo
    attendance attendees spectators fans crowd
    performance return growth gain yield
    succeed success successful pass ok complete done
    fail failure error unsuccessful
    delivery deliver eta arrive
    """.strip().splitlines()
]

# They carry a value without adding to it: "the depot holds 40 pallets", "the status currently shows open".
CARRIERS = word_set(
    """currently current now today presently right show list record read report indicate state say stand
    come hold contain include comprise consist use set make get go run take put give provide offer
    see find details information info data result following above below associated linked file item option
    value number id amount total time date day name status type method level class ending end exactly
    approximately roughly around nearly almost successfully indeed already marked scheduled located based
    original new selected chosen requested existing available yes please note according unfortunately
    moment"""
)
HEDGES = word_set(
    """may might could possibly possible perhaps maybe probably likely unlikely suspect suspected suggest
    appear seem believe think allegedly alleged reportedly rumoured estimated expected plan planned propose
    proposed intend hope aim consider tentative provisional preliminary potential potentially some several
    few many most often usually sometimes generally typically occasionally rarely mostly partly partially
    associated linked correlated chance possibility"""
)
ABSOLUTES = word_set(
    """all every everyone everybody everything always never definitely certainly certain surely guaranteed
    undoubtedly proven prove proves confirmed entire entirely completely totally whole only solely"""
)
CONDITIONS = word_set("if unless whether until except provided assuming when once only deny false claim")
PAST = word_set(
    """was were had originally original previously previous earlier initially initial before formerly former
    old prior instead changed"""
)
PROPOSED = word_set(
    "new want wish like request requested prefer choose select selected proposed proceed will"
)
READING_VERBS = word_set(
    "get fetch read list search find lookup look query check show view describe retrieve load calculate think"
)
CHANGING_VERBS = word_set(
    """create add book reserve schedule reschedule place register submit set update change modify edit move
    switch upgrade downgrade adjust rename replace delete remove erase purge cancel void revoke send email
    notify forward issue post refund reimburse transfer pay charge credit deploy publish restart reboot reset
    approve reject assign close reopen merge save upload archive block unblock lock unlock freeze enable
    disable activate deactivate renew apply escalate install process grant invite turn stop start push commit
    write unsubscribe subscribe waive resolve mark order scale share rollback revert upsert insert"""
)
PRONOUNS = word_set("it its he his him she her they their them this these that those there both")
AUXILIARIES = word_set(
    "am is are was were has have had do does did will would shall should can could may might must"
)
SUPPOSING = word_set("if unless whether once assuming")
_SHORTEST_PREFIX = 4


@lru_cache(maxsize=50_000)
def synonyms(stem: str) -> frozenset[str]:
    """The stem and those that can stand for it."""
    return frozenset([stem]).union(*(group for group in _SYNONYMS if stem in group))


def kinship(first: str, second: str) -> float:
    """How surely two stems mean the same: 1 for one word, less for a shortening or a synonym, else 0."""
    if first == second:
        return 1.0
    short, long = sorted((first, second), key=len)
    if len(short) >= _SHORTEST_PREFIX and len(long) - len(short) <= 4 and long.startswith(short):
        return 0.8 if short.isalpha() else 0.0
    return 0.6 if second in synonyms(first) else 0.0
