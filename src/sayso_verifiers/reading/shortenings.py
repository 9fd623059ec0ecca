"""Short forms of words and names: "dest" in a key, "PHX" for Phoenix."""

from functools import lru_cache

from sayso_verifiers.reading.words import name_stems, stem

_IN_KEYS = {
    stem(short): stem(full)
    for short, _, full in (
        pair.partition(":")
        for pair in """acct:account addr:address amt:amount appt:appointment arr:arrival asst:assistant
        attn:attention avail:available bal:balance bday:birthday cap:capacity cat:category cfg:configuration
        chg:change cnt:count ctry:country curr:current cust:customer del:delivery dep:departure
        dept:department desc:description dest:destination dir:direction disc:discount dist:distance
        dl:download doc:document drv:driver dst:destination dt:date dur:duration emp:employee
        env:environment err:error est:estimated exp:expire ext:extension freq:frequency hrs:hours ht:height
        img:image inv:invoice lang:language lat:latitude lbl:label len:length lim:limit loc:location
        lon:longitude lvl:level mem:memory mfr:manufacturer mgr:manager msg:message num:number ord:order
        org:organisation orig:origin pax:passenger pct:percent pkg:package plat:platform pmt:payment
        pop:population pos:position prev:previous prio:priority prob:probability pts:points rcvd:received
        recv:received rem:remaining req:request res:reservation rev:revenue secs:seconds sev:severity
        sched:schedule src:source subs:subscribers subj:subject svc:service sz:size tot:total ts:time
        txn:transaction ul:upload usr:user val:value ver:version vol:volume wt:weight yrs:years
        auto:automatic ytd:year jan:january feb:february mar:march apr:april jun:june jul:july aug:august
        sep:september sept:september oct:october nov:november dec:december""".split()  # noqa: SIM905
    )
}
_LONGEST_CODE = 4


@lru_cache(maxsize=10_000)
def key_stems(keys: tuple[str, ...]) -> frozenset[str]:
    """The stems by which prose may refer to the field under these keys."""
    written = frozenset[str]().union(*map(name_stems, keys))
    return written.union(_IN_KEYS[word] for word in written if word in _IN_KEYS)


def is_code(text: str) -> bool:
    return 2 <= len(text) <= _LONGEST_CODE and text.isalpha() and text.isupper()


def abbreviates(code: str, name: str) -> bool:
    """Whether a code is letters of a name, in order and from its first."""
    letters = iter(name.upper())
    return is_code(code) and code[0] == name[:1] and all(letter in letters for letter in code)
