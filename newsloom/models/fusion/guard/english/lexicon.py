"""The closed classes of English words that the guard knows."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
DETERMINERS = ARTICLES | _words("this these those his her its their our my your some any another")
PRONOUNS = _words("he she it they we i you him them us there")
RELATIVES = _words("who whom whose which that where")
COORDINATORS = _words("and but or nor yet so")
SUBORDINATORS = _words(
    "after before while when as because since although though whereas amid despite following"
)
NEEDS_CLAUSE = RELATIVES | _words("when because although though whereas if unless how why what")
PLACE_PREPOSITIONS = _words("in on at near during outside inside across throughout around")
PREPOSITIONS = PLACE_PREPOSITIONS | _words(
    """of to for from by with about against among between into onto over under through toward
    towards upon within without via per than like including along behind beyond off until till
    due ahead alongside above below amongst involving regarding unlike"""
)
AUXILIARIES = _words(
    """is are was were am has have had will would can could may might must shall should do does did
    be been being cannot"""
)
IRREGULAR_VERBS = _words(
    """said says told took taken made gave given went gone came got left met won lost held found
    began begun became brought bought built caught chose chosen drew drove fell fallen felt fled
    flew fought grew grown hit kept knew known led paid put ran rose risen saw seen sent set shot
    sold sought spent spoke stood stole stolen struck swept threw thrown wrote written broke broken
    withdrew sank shook beat quit cut hurt shut slain sworn shown born heard thought meant dealt
    upheld overthrew underwent arose blew tore wore sat lay laid hung hid slid spread remains remain
    seems seem appears includes comes takes makes gets goes wants"""
)
NOT_VERBS = _words("hundred speed seed need red bed indeed breed creed greed sacred naked feed")
NOT_PARTICIPLES = _words(
    "morning evening thing something nothing anything everything king spring during building"
)
# These govern an infinitive, and mean something else or nothing without it.
NEEDS_INFINITIVE = _words(
    """able about agree aim appear ask attempt allow begin bound continu due expect fail forc go
    have has had hope intend like manag need offer order plan pledg prepar promis propos readi refus
    schedul seek seem set start threaten tri unabl urg use vote vow want will decid sentenc lead led
    accord close enough move work look pois sought declin help persuad encourag requir believ"""
)

DAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _words(
    """january february march april may june july august september october november december jan.
    feb. aug. sept. oct. nov. dec."""
)
TIMES = DAYS | _words("today yesterday tonight tomorrow overnight")
TIME_MODIFIERS = _words("last next this early late earlier later")
TIME_UNITS = _words("morning afternoon evening night week weekend month year season summer winter")
# Adverbs that can go without changing what happened.
LIGHT_ADVERBS = _words(
    """also now already just recently officially formally finally currently successfully quickly
    however meanwhile still again here very really actually immediately eventually ultimately
    strongly sharply swiftly repeatedly publicly suddenly simply even then too moreover furthermore
    additionally indeed nevertheless nonetheless instead unanimously newly heavily deeply"""
)

NEGATIONS = _words(
    """not no never none nor neither nobody nothing nowhere cannot without hardly barely scarcely
    rarely seldom few little unable unlikely fail fails failed failing refuse refuses refused
    refusing decline declines declined ban bans banned barred prohibit prohibits prohibited prevent
    prevents prevented lack lacks lacked"""
)
DENIALS = _words(
    """deny denies denied denying denial false falsely untrue hoax disputed disputes retracted
    unfounded baseless debunked refuted unconfirmed unverified unproven wrongly mistakenly
    incorrectly erroneously"""
)
DEGREES = _words("almost nearly partly partially temporarily virtually largely mostly")
HEDGES = DEGREES | _words(
    """may might could would should allegedly reportedly possibly probably perhaps maybe apparently
    supposedly purportedly presumably seemingly likely potentially arguably ostensibly tentatively
    provisionally conditionally
    expected believed thought rumored rumoured feared appears appeared seems seemed suspicion"""
)
# A former minister is no minister.
QUALIFIERS = _words(
    """alleged suspected possible potential probable apparent purported supposed presumed reported
    accused proposed planned attempted so-called self-styled self-proclaimed would-be former ex fake
    mock toy counterfeit bogus phony simulated virtual vice deputy assistant acting interim future
    prospective preliminary tentative draft provisional temporary partial suspended failed
    unsuccessful aborted foiled estimated projected unofficial involuntary non anti shadow retired
    then late ousted other same"""
)
CONDITIONS = _words(
    """if unless until till pending assuming barring depending except excluding
    contingent conditional"""
)
CONDITION_PHRASES = frozenset(
    tuple(phrase.split())
    for phrase in [
        "long as",
        "subject to",
        "in case",
        "on condition",
        "the condition",
        "the event",
        "in exchange",
        "in return",
        "only when",
        "only after",
        "apart from",
        "other than",
        "in principle",
        "in theory",
        "soon as",
        "upon approval",
    ]
)
# What follows these narrows them: the first woman to win is not the first woman.
RESTRICTORS = _words(
    """first second third only sole all every each most least best worst largest biggest highest
    lowest smallest longest oldest youngest deadliest strongest greatest fastest richest poorest
    closest heaviest hottest any anyone everyone those majority half record top than too either both
    between"""
)
SPEECH = _words(
    """said says say saying told tells tell telling claimed claims claim claiming alleged alleges
    allege alleging reported reports report announced announces announcing stated states added adds
    adding argued argues argue arguing warned warns warn warning insisted insists insist insisting
    suggested suggests suggest suggesting believed believes believe wrote writes testified estimated
    estimates estimate predicted predicts predict confirmed confirms indicated indicates indicate
    showed shows show found finds revealed reveals noted notes explained contended contends contend
    maintained maintains asserted asserts admitted admits acknowledged feared fears fear thinks
    think suspect suspects heard learned learnt understands tweeted declared concluded charged
    recalled complained speculated forecast accused accuses accusing ruled quoted citing"""
)
# Also common as nouns, or in another sense: these attribute only beside a comma or before a clause.
AMBIGUOUS_SPEECH = _words(
    """claims claim reports report states warning estimates estimate shows show found finds notes
    fears fear suspect suspects heard charged forecast added adding alleged estimated ruled accused
    reported announced announces confirmed declared wrote showed revealed believed maintained"""
)
SOURCE_PHRASES = frozenset(
    tuple(phrase.split())
    for phrase in [
        "according to",
        "as per",
        "his view",
        "her view",
        "their view",
        "the view",
        "the opinion",
        "the words",
        "his account",
        "her account",
        "their account",
        "based on",
        "his opinion",
        "her opinion",
    ]
)

NUMBER_WORDS = _words(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety dozen
    dozens hundred hundreds thousand thousands million millions billion billions trillion"""
)
MEASURES = _words("% $ £ € ¥ percent cent cents million billion trillion dollars euros yuan points")
APPROXIMATORS = _words(
    """about around nearly almost roughly approximately some over under more less fewer than at
    least most up to as many much estimated only just minus - − + $ £ € ¥"""
)
ROLES = _words(
    """president minister secretary chancellor premier governor gov. senator sen. rep. mayor chief
    chairman chairwoman director ceo officer executive judge justice general gen. col. lt. sgt.
    capt. dr. dr mr. mr mrs. mrs ms. ms prof. professor coach spokesman spokeswoman leader speaker
    commissioner ambassador attorney sheriff mp representative congressman secretary-general"""
)
OPPOSITES = [
    tuple(map(_words, pair.split("/")))
    for pair in (
        "rose rise rises risen rising gained increased increase climbed grew jumped surged higher "
        "raised raise up/fell fall falls fallen falling dropped decreased decrease declined shrank "
        "plunged lower lowered cut down",
        "profit profits surplus gain/loss losses deficit",
        "won wins win victory/lost loses lose defeat",
        "approved approves passed accepted backed upheld granted supports supported allowed/"
        "rejected rejects blocked vetoed overturned opposes opposed defeated banned",
        "convicted guilty/acquitted innocent cleared",
        "killed dead died dies/survived alive rescued unhurt",
        "killed dead died/injured wounded hurt missing",
        "arrested detained jailed captured/released freed escaped",
        "opened opens reopened began started resumed/closed closes shut ended halted suspended",
        "bought buy buys acquire acquired/sold sell sells",
        "confirmed admitted/denied denies",
        "hired appointed/fired dismissed resigned",
        "before/after",
        "north northern/south southern",
        "east eastern/west western",
        "man men boy/woman women girl",
    )
]

# Common verbs of the news, for the forms that no ending gives away. Many are nouns as well.
VERBS = _words(
    """accept accuse acquire add address admit adopt affect agree aim allege allow announce appeal
    appear apply appoint approve argue arrest arrive ask attack attend avoid back ban beat become
    begin believe blame block boost break bring build buy call cancel carry cause celebrate
    challenge change charge choose claim climb close come complete condemn confirm consider continue
    cost cover create criticise criticize cut decide decline defeat defend delay deliver demand deny
    depend describe destroy develop die discover discuss dismiss doubt draw drive drop earn eat
    enter estimate exceed exist expand expect explain extend face fail fall fear feature feel fight
    file find finish fire fly focus follow force gain gather get give go grow happen hate head hear
    help hire hit hold hope host hurt identify imagine improve include increase indicate insist
    intend introduce investigate invite involve join jump keep kill know launch lead learn leave let
    lie lift like live look lose love make mark mean meet miss move name need offer open operate
    oppose owe own pass pay plan play plead pledge praise predict prepare present prevent produce
    promise propose protect protest prove provide publish pull push put quit raise reach receive
    recommend recover reduce refuse reject release rely remain remove replace report represent
    require resign respond resume retire return reveal rise rule run save say see seek seem sell
    send serve set shoot show sign slip smoke speak spend spread stand start stay steal stop strike
    struggle sue suffer suggest support survive suspect take talk teach tell tend think threaten
    throw travel try turn unveil urge use visit vote vow wait walk want warn watch wear welcome win
    wish withdraw wonder work worry write"""
)
# No sentence ends on one of these, unless its source did.
NEEDS_MORE = _words(
    """directly only just shortly even due right soon long well ahead prior such much more less as
    said says saying told called named including made make makes became become becomes remains
    remain seems gave give gives took take takes put puts got get gets brought kept set based aimed
    known scheduled located related linked compared accused according led leads came comes went goes
    part one some many several able worth earlier later back total member"""
)
PLURALS = _words("people police men women children media staff they we i you who that which")
