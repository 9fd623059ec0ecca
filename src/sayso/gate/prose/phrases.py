"""How English clauses begin when they assert nothing, and the words that only frame an assertion.

Each pattern is matched at the start of a clause. Whatever matches none is a claim.
"""

import re

from sayso.gate.prose.parts import NonClaimKind


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("(?:" + "|".join(patterns) + r")(?![\w'])", re.IGNORECASE)


_ADVERB = r"(?:(?:\w{2,12}ly|now|also|first|then|just|still|always|next|again|very|so|more than) ){0,3}"
_BE = rf"(?:i|we) ?{_ADVERB}(?:'m|am|'re|are) {_ADVERB}"
_WILL = rf"(?:(?:i|we)(?:'ll| will| shall|'d| would) |{_BE}going to ){_ADVERB}"
_I = rf"(?:i|we) {_ADVERB}"
_END = r"(?=\W*$)"
_NAME = r"(?-i:(?: [A-Z][\w.-]*){0,3})"
_SOURCES = (
    r"(?:(?:the|these|those|this|my|our|all|both) )?"
    r"(?:(?:given|provided|available|above|retrieved|earlier|previous|three|two) ){0,2}"
    r"(?:(?:search|tool) results?|results|passages?|documents?|sources?|context|information|text|article"
    r"|search(?:es)?|data|evidence|records|excerpts?|findings|research)"
    r"(?: (?:provided|given|above|available|retrieved|found|(?:that )?(?:i|you) (?:have|found|provided"
    r"|gathered)))?"
    r"(?: in the (?:\w+ )?(?:passages?|documents?|results|text))?"
)
_KNOWLEDGE = (
    r"(?:information|details?|data|answers?|access|ability|capability|authority|permission|way|means|context"
    r"|records? of|mention|idea|knowledge|visibility|tools?|option|instructions)"
)
# What a helper does in the course of helping, as opposed to bringing something about.
_PROCEDURE = (
    r"(?:help|assist|check|double-check|look|search|find|verify|review|retrieve|fetch|pull up|locate|proceed"
    r"|continue|start|begin|go ahead|move|try|do (?:my|our) best|explore|investigate|calculate"
    r"|compute|compare"
    r"|determine|work|guide|walk|explain|summari[sz]e|answer|think|consider|analy[sz]e|examine|identify|use"
    r"|gather|get (?:started|that|this|it|the details)|take (?:a look|care)|discuss|focus|parse|understand"
    r"|break|figure|wait|be here|be (?:happy|glad|able)|let you know|transfer you|connect you|need|require"
    r"|make the (?:\w+ )?(?:changes?|updates?)|provide (?:you with )?(?:\w+ ){0,2}(?:details|answer|summary))"
)
_CONSULT = (
    r"(?:contact|check|reach|consult|speak|talk|ask|seek|refer|review|verify|look|transferr?"
    r"|discuss|try|get in)"
    r"(?:ing)?"
)

_NO_PARTICULAR_REASON = (
    r"(?:\S+ ){0,4}(?:polic|restriction|limit|constraint|reason|rule|privacy|circumstance"
    r"|situation|context)\w*"
)

CONNECTIVE = _any(
    r"and|but|or|so|yet|then|however|therefore|thus|hence|also|additionally|alternatively|otherwise|instead"
    r"|furthermore|moreover|meanwhile|nevertheless|consequently|besides|in addition(?=,)|as a result(?=,)"
    r"|(?:un)?fortunately|regrettably|sadly|actually|finally|lastly|of course(?=,)|that said|as such(?=,)"
    r"|(?:first|second|third|next|now|overall|again|well|wait|hmm|great|good news|specifically)(?=[,:])"
    r"|now(?= i | let| we )|in (?:summary|conclusion|short|that case|the meantime)|to summari[sz]e(?=[,:])"
    r"|(?:on the other hand|in contrast|similarly|likewise|for (?:example|instance))(?=,)"
    r"|in (?:this case|fact)(?=,)|(?:just )?to (?:clarify|confirm|recap|be clear)(?=[,:])"
)
"""Ties a clause to its neighbours and says nothing."""

FRAME = _any(
    rf"(?:based (?:up)?on|according to|from|as per|after \w+ing|looking at) {_SOURCES}(?=[,:])",
    rf"{_SOURCES} {_ADVERB}(?:show|state|say|indicate|suggest|confirm|mention|note|reveal|explain)s? that",
    r"it (?:seems|appears|looks|sounds|turns out) (?:that|like|as if|as though)",
    r"it (?:can be|is) (?:concluded|inferred|seen|stated|mentioned|noted) that|it(?:'s| is) clear that",
    r"it (?:seems|appears)(?= (?:there|the|your?|we|i)\b)",
    r"it(?:'s| is) (?:also )?(?:worth (?:noting|mentioning)|important to (?:note|remember|know)) that",
    r"(?:please |kindly |do )?(?:note|be (?:aware|advised|informed)|(?:keep|bear) in mind|remember"
    r"|rest assured)"
    r"(?: that|(?=[,:]))",
    r"please (?:note|be (?:aware|advised)|(?:keep|bear) in mind)|rest assured",
    r"(?:did you know|do you (?:know|reali[sz]e)|(?:are|were) you aware) that",
    rf"{_I}(?:can |could )?{_ADVERB}(?:see|confirm|tell you|assure you|say|conclude|gather|infer|deduce"
    rf"|determine|notice|found|know|believe"
    r"|think|reali[sz]e|understand|regret|apologi[sz]e) that",
    rf"{_I}(?:can )?(?:see|notice|know|believe|think)(?= (?:you|there|it)\b)",
    r"(?:let me|i(?:'d| would) like to|i (?:must|should|need to|want to|have to|regret to)"
    rf"|{_BE}\w+ to) (?:remind you|inform you|tell you|let you know|assure you|point out|mention|note|report"
    r"|clarify|say) that",
    rf"(?:{_BE})?(?:sorry|glad|happy|pleased|afraid|delighted)(?: to (?:hear|learn|see|say|confirm))? that",
    rf"(?:{_BE})?(?:sorry|glad|afraid)(?: to (?:hear|learn|see))?(?= (?:your|the|there)\b)",
    rf"{_BE}afraid(?= (?:i|we)\b)",
    r"the answer to (?:the|your|this) (?:\w+ )?question is(?=:)",
    r"just so you know|for your (?:information|reference)(?=,)|the good news is(?: that)?",
)
"""Introduces a clause that is asserted, or taken for granted."""

TELLS = _any(
    rf"(?:let me|let's|{_I}(?:can|must|should|need to|want to|have to)|{_BE}\w+ to) {_ADVERB}"
    r"(?:tell you|mention|add(?= that)|note|not forget|point out|say|remind you|report|see)(?: that)?"
)
"""A frame, unless what follows is only a thing or an open question."""
REPORTS = _any(rf"{_SOURCES} {_ADVERB}(?:even )?(?:show|state|say|indicate|confirm|mention|note)s?(?: that)?")
"""A frame only if a whole clause follows."""
SOURCE_ASIDE = _any(rf",? (?:based on|according to|as (?:\w+ed|shown) in) {_SOURCES}(?=[.,:]|$)")

INTERJECTION = _any(
    r"(?:sure(?: thing)?|of course|certainly|absolutely|ok(?:ay)?|alright|all right|got it"
    r"|understood|noted|oh|ah"
    r"|no (?:problem|worries)(?: at all)?|great|perfect|wonderful|awesome|(?:great|good) (?:news|choice)"
    rf"|sounds good|wait|hmm+|well|my pleasure|sorry|apologies|please|that(?:'s| is) it){_END}",
    r"(?:good|excellent|fine|right|fantastic)(?=[!,]\W*$)",
)

SPEECH: dict[NonClaimKind, re.Pattern[str]] = {
    "greeting": _any(
        rf"(?:hi|hello|hey|dear|greetings|welcome(?: back)?|good (?:morning|afternoon|evening|day))"
        rf"(?: there| again| customer)?{_NAME}{_END}",
        rf"(?:good ?bye|bye|cheers|sincerely|(?:best|kind|warm) (?:regards|wishes)|regards|take care){_END}",
        r"welcome to",
        rf"(?:talk|speak|see)(?: to| with)?(?: you)? (?:soon|later|again|next time){_END}",
    ),
    "courtesy": _any(
        rf"thanks|many thanks|(?:{_I})?thank you|you(?:'re| are) {_ADVERB}(?:most )?welcome",
        rf"{_I}(?:do )?(?:apologi[sz]e|appreciate|(?:sym|em)pathi[sz]e|regret)|(?:my|our) (?:\w+ )?"
        rf"(?:apologies|condolences)",
        rf"(?:{_BE})?(?:sorry|glad|happy|pleased|delighted|here) (?:to|for|about|if|i|we)",
        rf"apologies for|{_BE}(?:sorry|here)|{_I}look forward|looking forward",
        rf"{_I}(?:can )?(?:understand|see|hear you|know){_END}",
        rf"{_I}(?:can )?{_ADVERB}(?:understand|imagine|reali[sz]e|recogni[sz]e)",
        r"(?:that|this|it) (?:must|can|may|might) (?:be|have been) (?:\w+ )?"
        r"(?:frustrating|difficult|disappointing|stressful|upsetting|hard|inconvenient|confusing)",
        r"(?:that|this|it)(?:'s| is| was| sounds) (?:\w+ )?(?:frustrating|understandable"
        r"|disappointing|great|okay"
        rf"|fine|alright|no problem|(?:my|a) pleasure(?: \w+ing you)?){_END}",
        r"(?:(?:that|this)(?:'s| is) an? |what an? )?(?:great|good|excellent|interesting) question",
        r"have an? (?:very )?(?:great|good|nice|safe|wonderful|pleasant|lovely|fantastic|smooth"
        r"|enjoyable|amazing)",
        r"safe travels|good luck|best of luck|all the best|enjoy(?= your| the|!)|don't worry",
        rf"you(?:'re| are) {_ADVERB}(?:right|correct){_END}",
    ),
    "request": _any(
        r"(?:(?:please|kindly|just|simply) )?(?:let (?:me|us) know|tell (?:me|us)"
        r"|(?:feel free|(?:do not|don't) hesitate)(?! to (?:return|use|take|keep|bring|cancel) (?:it"
        r"|the|your)\b)"
        r"|say (?:the word|so|when)|(?:shout|holler|ask|yell)(?= (?:if|when|away|any))|ping me"
        r"|(?:drop|send) (?:me|us) a (?:line|note|message)|get in touch(?= (?:if|when|any))"
        r"|hold on|bear with|give me a|reach out(?= (?:if|when|any|to (?:me|us))))",
        rf"(?:please|kindly) {_ADVERB}(?:provide|confirm|share|send|give|specify|choose|select|pick"
        rf"|clarify|reply"
        r"|respond|indicate|inform|advise|describe|enter|upload|attach|wait|hold|allow me"
        r"|double-check|ensure|say"
        rf"|make sure|have|see|find|accept|take a|take your|come back|get back|return with"
        rf"|consider|{_CONSULT})",
        r"(?:provide|give|send) (?:me|us)|confirm (?:if|whether|with)|(?:one|just a) moment",
        rf"(?:{_WILL}|i {_ADVERB}(?:do |may |might )?)(?:need|require)(?! to)",
        r"(?:i|we)(?:'ll| will| would)? (?:\w+ )?need (?:you to|to (?:know|ask)|your|more|some|a few"
        r"|the following)",
        rf"{_I}(?:would )?{_ADVERB}(?:recommend|suggest|advise|encourage)(?: that)?(?: you)?"
        rf"(?: to)? {_CONSULT}",
        rf"you (?:may|might|could|can) (?:also )?(?:(?:want|wish|need|like) to |consider ){_CONSULT}",
        r"you (?:can|may) (?:always |also )?(?:let me know|tell me|ask me|(?:reach out|get back) "
        r"(?:to me|again|any))",
        r"(?:could|can|would|will) you|(?:contact|reach out to) (?:us|me|our|support)",
    ),
    "refusal": _any(
        rf"{_I}(?:can(?:not|'t| not)(?! believe)|won't be able to|will not be able to|must decline|"
        rf"(?:do not|don't) know)",
        rf"(?:{_BE}|^)(?:unable|not able|not (?:\w+ly )?(?:sure|certain|aware|allowed|permitted"
        rf"|authori[sz]ed))"
        r"(?= to| if| wh| how| about| of|\W*$)",
        r"i (?:won't|will not)",
        r"i(?:'ll| will|'m going to)? (?:have|need) to (?:decline|refuse|pass|say no)",
        r"i(?:'d| would) rather not",
        r"(?:that|this|it)(?:'s not| is not| isn't) something (?:that )?(?:i|we)(?: can|'m| am|'re| are)",
        r"(?:that|this|it)(?:'s| is) (?:outside|beyond) (?:of )?(?:what i can|my (?:scope|remit|abilities))",
        r"(?:[\w'-]+ ){1,8}(?:is|are|was)(?: not|n't) (?:\w+ly )?"
        rf"(?:available|mentioned|provided|specified|stated|given|included|covered) in {_SOURCES}{_END}",
        rf"{_I}(?:(?:do not|don't) {_ADVERB}(?:have|see)|have no|lack|found no|(?:could not|couldn't"
        rf"|did not|didn't"
        rf"|was unable to|wasn't able to|was not able to) \w+) (?:[\w-]+ ){{0,4}}{_KNOWLEDGE}",
        rf"{_I}(?:could not|couldn't|was unable to|wasn't able to) (?:determine|verify|confirm|tell|answer)",
        rf"{_SOURCES} (?:\w+ )?(?:do|does|did)(?: not|n't) {_ADVERB}(?:say|state|mention|provide"
        rf"|specify|contain"
        r"|include|give|offer|address|discuss|cover|answer|explain|indicate|show|list|describe|tell|have"
        r"|yield|return (?:\w+ )?(?:results|information))",
        r"(?:none|neither) of the (?:\w+ )?(?:passages|documents|sources|results)",
        r"there(?:'s| is| was) (?:no|not enough|insufficient) (?:\w+ )?(?:information|mention)",
        r"no (?:\w+ )?information (?:is|was)|it(?:'s| is) (?:not (?:clear|possible to (?:say|tell"
        r"|determine|answer))"
        r"|unclear) (?=from|based)",
        r"it(?:'s| is) (?:not possible|impossible|difficult|hard) to (?:answer|(?:provide|give) (?:\w+ ){1,4}"
        r"(?:answer|explanation))",
    ),
    "narration": _any(
        r"let me|let's|let us|allow me",
        rf"i {_ADVERB}(?:need|have|want|ought) to|i (?:should|must)|i(?:'ll| will| would) (?:\w+ )?"
        rf"(?:need|have) to",
        rf"we(?:'ll| will)? {_ADVERB}(?:need to|have to|should|must) (?:{_PROCEDURE}|know|confirm|see)",
        r"(?:the|this|your) (?:question|user|query|prompt) (?:\w+ly )?(?:asks?|asked|is asking|wants"
        r"|says|is about"
        r"|states|refers|mentions|describes|seems|might|may|is(?=:))",
        r"the question(?=:)|it(?: asks|'s asking| is asking)",
        r"you(?:'re| are) asking|you asked",
        r"(?:this|that|these|it|which)(?: information| details)? (?:will|would|should) (?:help"
        r"|allow|enable|let)"
        r" (?:me|us|determine|ensure)",
        rf"i {_ADVERB}have (?:\w+ ){{0,3}}(?:information|answer|details|picture)(?: (?:i )?need"
        rf"(?:ed)?)?(?=\W*$| to )",
        rf"i {_ADVERB}(?:have|can see) (?:(?:clear|enough|sufficient|some|relevant) )?"
        r"information (?:about|on)",
    ),
    "offer": _any(
        rf"i (?:can|could) (?!only){_ADVERB}(?!see\b(?! if| wh)|confirm\b(?!\W*$| if| wh)|assure"
        rf"|guarantee|promise)\w+",
        rf"(?:{_WILL}|we (?:can|could) {_ADVERB}){_PROCEDURE}",
        rf"{_BE}(?:ready|available) to|{_BE}(?:checking|looking|searching|transferring you)",
    ),
}

HOPE = _any(rf"(?:{_I}(?:do )?)?(?:hope|wish(?:ing)?)(?= (?:you|this|that|it|the|every|to|i|we|all))")
INTENTION = _any(rf"{_WILL}\w+", rf"we (?:can|could) {_ADVERB}\w+")
"""An offer while it waits on the user. Otherwise a promise."""
LOOKED = _any(
    rf"i(?:'ve| have)? {_ADVERB}(?:checked|double-checked|reviewed|looked|searched|retrieved|pulled up)"
    r"(?! (?:you |your \w+ )?(?:in|out)\b)",
    rf"i(?:'ve| have)? (?:found|located) your (?:\w+ )?(?:profile|account|records?|details"
    rf"|information){_END}",
    r"(?:after|upon|having) (?:checking|reviewing|looking|searching)",
)
FAILED = _any(rf"{_I}(?:could not|couldn't|(?:was|were) unable to|(?:was|were)(?: not|n't) able to)")
USERS_MIND = _any(
    r"(?:the|any|your) (?:inconvenience|frustration|disappointment|confusion|trouble|stress|concern)",
    r"you(?:'d| would) (?:like|prefer|rather)|you (?:\w+ly )?(?:want|wish|prefer|feel)",
    r"you(?:'re| are| may be| might be) (?:\w+ly )?(?:looking|trying|hoping|interested|frustrated"
    r"|concerned|upset"
    r"|disappointed|eager)",
    r"(?:this|that|it|the \w+)(?: \w+)?(?:'s| is| isn't| \w+ (?:not )?be) (?:\w+ ){0,3}"
    r"(?:frustrating|difficult|disappointing|stressful|upsetting|inconvenient|important|hoping|hoped|ideal)",
)
EMPATHY = _any(r"understand|reali[sz]e|know|sorry|seems|sounds|looks|see")
QUESTION = _any(
    r"(?:(?:for|to|from|in|on|at|with) )?(?:what|which|who|whom|whose|when|where|why|how)(?:'s)?",
    r"(?:do|does|did|is|are|was|were|am|have|has|can|could|will|would|shall|should|may|might)(?:n't)?",
    r"anything else|any other|want me to|need",
)
CONDITION = _any(
    r"if|once|when|whenever|unless|until|before|after|as soon as|as long as|in case|should you|whether|while"
    r"|(?:in order |just )?to|regarding|as for|for|with|without|based on|according to"
    r"|in the future|at this \w+"
    rf"|(?:given|due to|because of) {_NO_PARTICULAR_REASON}|as (?:requested|mentioned|per)|as an ai|under"
    rf"|from|currently|right now"
)
REASON = _any(rf"(?:due to|because of|owing to)(?! {_NO_PARTICULAR_REASON})")
GIVEN = _any(
    r"since|because(?! of)|as(?= (?:i|we|you|he|she|it|they|there|the|this|that|these|your|our|a|an)\b)"
    r"|given(?: that)?|now that|seeing (?:that|as)|considering(?: that)?|although|even though|though|whereas"
)
"""Begins a clause that is taken for granted."""
