"""The classes of English words that the guard knows."""

from newsloom.models.text.words import stem


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    """For classes that hold every regular form of their words."""
    return frozenset(map(stem, text.split()))


def _pairs(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(pair.split()) for pair in text.split(","))


# Times and numbers

DAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _words(
    """january february march april may june july august september october november december jan.
    feb. aug. sept. oct. nov. dec. jan feb aug sept oct nov dec"""
)
TIMES = DAYS | _words(
    "today yesterday tonight tomorrow overnight morning afternoon evening night midnight noon"
)
AROUND_TIMES = _words(
    """on at in over about around just shortly before after the this last early late earlier later
    week weekend local time"""
)
SMALL_NUMBERS = _words("two three four five six")
NUMBER_WORDS = SMALL_NUMBERS | _words(
    """one seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety dozen dozens hundred hundreds
    thousand thousands million millions billion billions trillion"""
)
MEASURES = _words(
    "% $ £ € ¥ percent cent cents million billion trillion dollars euros pounds yuan yen points"
)
PERIODS = _words("annually yearly monthly weekly daily hourly apiece each per")

# Words that can go

LINKS = _words(
    """also and but yet so however meanwhile moreover furthermore additionally indeed nevertheless
    nonetheless separately still now well"""
)
LIGHT_ADVERBS = _words(
    """now already just recently officially formally finally currently successfully quickly again
    here very really actually immediately eventually ultimately strongly sharply swiftly repeatedly
    publicly suddenly simply unanimously heavily deeply completely significantly abruptly quietly
    firmly extremely certainly definitely tragically openly greatly jointly slowly dramatically"""
)
# After "the", these tell one thing from its fellows.
RANKING_ADJECTIVES = _words("major key leading senior young big special female male")
LIGHT_ADJECTIVES = RANKING_ADJECTIVES | _words(
    """new local annual upcoming popular longtime massive fresh elderly deadly giant innovative
    ongoing prestigious famous powerful veteran whopping prominent infamous historic crucial
    controversial huge renowned legendary iconic beloved dramatic stunning spectacular tragic brief
    lengthy ambitious comprehensive well-known high-profile angry bitter fierce violent brutal
    devastating remote busy tiny vast beautiful exciting important notorious troubled embattled
    struggling respected acclaimed"""
)
PLACE_PREPOSITIONS = _words("in on at near during outside inside across throughout around along")
BACKGROUND_PREPOSITIONS = _words("after following amid despite due because including thanks")
FREE_PREPOSITIONS = (
    PLACE_PREPOSITIONS
    | BACKGROUND_PREPOSITIONS
    | _words(
        "for from with by to into over through via about before while against alongside as since"
    )
)
TIME_AND_CAUSE = _words("after as while because since when")
OFFICES = _words(
    """president minister secretary chancellor premier governor gov. senator sen. rep. mayor chief
    chairman chairwoman director ceo officer executive judge justice general gen. col. lt. sgt.
    capt. dr. dr prof. professor coach manager leader speaker commissioner ambassador sheriff mp
    representative congressman congresswoman secretary-general captain prince princess chair founder
    actor actress singer"""
)
# A phrase that has one of these is more than a title: it is a source, or a part of a place.
NOT_TITLES = _words(
    """spokesman spokeswoman spokesperson lawyer north south east west northeast northwest
    southeast southwest downtown midtown upstate no not mr mr. mrs mrs. ms ms."""
)
# A name that ends in one of these is an institution's, whatever it starts with.
NOT_SURNAMES = _words(
    """department ministry office court council committee commission board agency party union
    association federation assembly parliament congress senate house government administration
    bank university college school hospital airport station center centre cup league award awards
    trophy act day motors electric mills dynamics inc inc. corp corp. co co. ltd ltd. group staff
    service force army navy police street road avenue island islands hotel county city"""
)
DEATHS = _stems("die died kill dead death")
AUTHORITIES = _words("police firefighters detectives deputies investigators prosecutors crews")
INSIDE_NAMES = _words("for and & on against upon")

# Words that need what follows them

BE = _words("be is are was were am been being 's 're")
BEFORE_LINKS = _words(
    """minute minutes hour hours day days week weeks month months year years shortly soon long just
    only even not partly largely mainly right well immediately"""
)
RULE_MODALS = _words("may might can could must should would shall")
COMPLETE_VERBS = _stems(
    """die died dying resign retire arrive return collapse explode crash erupt escape flee fled
    surrender apologize apologise recover survive drown sink sank disappear vanish marry divorce
    quit win won lose lost protest testify reopen open close resume continue rise rose risen fall
    fell fallen drop climb gain surge plunge slip decline jump soar tumble rally increase grow grew
    meet met gather launch land derail overturn capsize reunite respond intervene vote appear play
    travel visit walk march strike struck burn melt wed graduate compete settle agree rebound recede
    expand withdraw withdrew fail succeed perform speak spoke clash improve"""
)
INCOMPLETE_PASSIVES = _stems(
    """base locate situate set aim known link relate connect associate compare accuse charge expect
    schedule slate found left made taken given seen put place brought sent led follow accompany
    cause own head mark fill involve consider regard describe treat name call force drive driven
    face hit struck plague dominate surround prompt trigger spark inspire design intend meant use
    kept caught turn blame credit born held tie attribute limit restrict reduce subject affect"""
)
TWO_COMPLEMENTS = _stems(
    """separate remove free protect save label hail accuse charge link compare describe regard treat
    turn provide replace bring brought take took taken name appoint elect blame credit mistake base
    devote attribute owe send sent keep kept leave left set throw threw lead led get got push hand
    subject expose confuse change convert transform move shift trade swap exchange pay paid give
    gave identify see saw"""
)
NEEDS_PLACE = _stems("put place keep kept leave left set lay laid land plunge")
TAKES_INFINITIVE = _stems(
    """agree aim allow appear ask attempt begin began choose chose continue decide enable encourage
    expect fail force go going have has had help hope intend invite lead led like manage need offer
    order persuade plan pledge prepare promise propose refuse require schedule seek sought seem set
    start tell told threaten try urge use vote vow want work take took move look"""
)
# These say next to nothing until they are told of what.
RELATIONAL_NOUNS = _stems(
    """light concern history plan proposal bid attempt effort decision request call claim allegation
    report way chance right need role part step interest stake share increase rise fall drop decline
    cut change growth impact effect threat risk link access support opposition response reaction
    solution alternative answer reason sign evidence lead victory win defeat loss possibility law
    bill rule measure order policy time place number thing one"""
)

# Words that qualify a claim

NEGATIONS = _words(
    """not no never none nor neither nobody nothing nowhere cannot without hardly barely scarcely
    rarely seldom few little unable unlikely impossible"""
)
DENIALS = _stems(
    """deny denial false falsely untrue hoax disputed retract unfounded baseless debunk refute
    unconfirmed unverified unproven unsubstantiated wrongly mistakenly incorrectly erroneously
    overturned quash acquit exonerate discredit contradict disprove recant fabricate"""
)
# What happened in one of these did not happen.
PRETENCES = _stems(
    "dream joke parody satire prank spoof simulation drill rehearsal scenario fiction"
)
# Negated, these take back the whole sentence.
CHECKS = _stems("confirm verify substantiate prove proven proof evidence corroborate true")
DEGREES = _words("almost nearly partly partially temporarily virtually largely mostly briefly")
HEDGES = DEGREES | _words(
    """may might could would should allegedly reportedly possibly probably perhaps maybe apparently
    supposedly purportedly presumably seemingly likely potentially arguably ostensibly tentatively
    provisionally conditionally expected believed thought rumored rumoured feared appears appeared
    seems seemed suspicion"""
)
# A former minister is no minister.
QUALIFIERS = _words(
    """alleged suspected possible potential probable apparent purported supposed presumed reported
    accused proposed planned attempted so-called self-styled self-proclaimed would-be former ex fake
    mock toy counterfeit bogus phony simulated virtual vice deputy assistant acting interim future
    prospective preliminary tentative draft provisional temporary partial suspended failed
    unsuccessful aborted foiled estimated projected unofficial involuntary shadow retired ousted
    one-time part-time first-time all-time"""
)
CONDITIONS = _words(
    """if unless until till pending assuming barring depending except excluding contingent
    conditional whenever"""
)
CONDITION_PHRASES = _pairs(
    """long as, subject to, in case, on condition, the condition, the event, in exchange, in return,
    only when, only after, apart from, other than, in principle, in theory, soon as, upon approval,
    with conditions, on paper, for now, at first, in part"""
)
# What follows these narrows them: the first woman to win is not the first woman.
RESTRICTORS = _words(
    """first second third fourth fifth only sole all every each any anyone everyone those majority
    half record top than too either or between always anywhere fewer respectively"""
)
# These hold only as far as the clause says: to ban smoking in parks is not to ban smoking.
LIMITED = _stems(
    """ban bar block prohibit forbid outlaw prevent stop halt suspend cancel end cease abolish scrap
    refuse decline reject oppose fail lack miss avoid deny doubt rule exempt restrict limit boycott
    withdraw withdrew quit drop shut allow permit approve legalize legalise legal illegal require
    rise rose risen fall fell fallen increase decrease grow grew shrink shrank climb jump surge
    plunge soar slump double triple halve cut raise lower reduce boost lose lost lead top rank"""
)
LIMITED_NOUNS = _stems("ban boycott limit restriction lack rise fall increase decline cut loss")
PLAIN_SPEECH = _stems(
    """say said tell told claim allege report announce state add warn insist suggest believe write
    wrote testify estimate predict confirm indicate reveal note explain argue learn learnt
    understand understood think thought"""
)
SPEECH = PLAIN_SPEECH | _stems(
    """show shown find found contend maintain assert admit acknowledge fear suspect hear heard tweet
    declare conclude charge recall complain speculate forecast accuse rule quote cite disclose"""
)
SOURCE_PHRASES = _pairs(
    """according to, as per, his view, her view, their view, the view, the opinion, the words,
    his account, her account, their account, based on, his opinion, her opinion, per the, per a,
    one estimate, some estimates, some accounts, 's account, 's view, 's estimate, 's count"""
)


def negates(key: str) -> bool:
    return key in NEGATIONS or key.endswith("n't")
