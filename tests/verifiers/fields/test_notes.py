import pytest

from sayso_verifiers.fields import RuleFieldJudge
from sayso_verifiers.fields.finding import examine
from sayso_verifiers.fields.notes import notes_for
from tests.verifiers.fields.inputs import field_input

PAIRS = "Booked 3 May 2031   Flown 5 May 2031   Landed 6 May 2031\n"
LOAN = "Date   Paid   Balance\n3 Jan 2031   200.00   7,841.20\nArrears   0.00\nRate 6.1%   Left 39 months"
FORM = "Name    Ola Berg  Unit  4B\nOwner  Ivy Homes  Agent  Tom Ray\nRent  900  End  30 Apr 2032"
ACCOUNTS = "£000   2031   2030\nGrants   410   388\nSales   96   104\n"
TRIP = "FROM          TO\nLeeds Central   York\n14/05/2031    15/05/2031\nFare          41.00"
HEARING = "The hearing is on 4 March 2031.\n"
MARKS = "Subject   Mock   Final\nLatin   61   68\nMusic   72   70\nCorrection: the Latin final is 66."
FULL = "Figures are in thousands, and this is the full amount."


def note(text, value, name="other_words"):
    """The note, which is the same whichever way the lines end."""
    queries = [
        RuleFieldJudge().read(field_input(name, value, text.replace("\n", end))) for end in ("\n", "\r\n")
    ]
    (said,) = {notes_for(query, examine(query)) for query in queries}
    return said


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        (PAIRS + "Freight 640.00   Fuel 88.00", 88, "Fuel 88.00."),
        (PAIRS + "Item Count Price\nCrate 4 12.50", 12.5, "Crate, Price: 12.50."),
        ("Owner Jo Holt   Pet Rex   Breed Pug\nDrug Dose Cost\nZinc 4 9.50", 9.5, "Zinc, Cost: 9.50."),
        (LOAN, 0, "Arrears 0.00."),
        (LOAN, 39, "Left 39 months."),
        (FORM, "Tom Ray", "Agent Tom Ray."),
        (
            "Course of study in the theory and practice of bridge building (part time)\n"
            "Code Title Hours Mark\nCE301 Soils 20 68",
            68,
            "CE301 Soils, Mark: 68.",
        ),
        (
            "ORDER # DATE DUE\nPO-22 2031-04-02 2031-05-02\nITEM QTY SUM\nTape 3 7.50",
            "2031-04-02",
            "DATE: 2031-04-02.",
        ),
        (
            "Start Date End Date\n2031-01-01 2031-12-31\nOpen 09:00 17:00",
            "2031-12-31",
            "End Date: 2031-12-31.",
        ),
        ("Start Date End Date\n2031-01-01 2031-12-31\nOpen 09:00 17:00", "17:00", "Open 09:00 17:00."),
    ],
)
def test_only_a_header_names_columns_and_only_those_of_its_own_rows(text, value, expected):
    assert note(text, value) == expected


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("3 days at 20.00\nCleaning\nTo pay\n60.00\n15.00\n75.00", 15, "Cleaning: 15.00."),
        ("3 days at 20.00\nCleaning\nTo pay\n60.00\n15.00\n75.00", 60, "3 days at 20.00: 60.00."),
        ("Visit\n2 pills at 4.50\nDressing\n40.00\n9.00\n12.00", 40, "Visit: 40.00."),
        ("Garage\nParts\nLabour\n80.00\n45.00", 80, "Parts: 80.00."),
        ("Parts\nLabour\n80.00\n45.00\n14/05/2031", 80, "Parts: 80.00."),
        ("Parts\nLabour\n80.00\n45.00\n12.00", 45, "45.00."),
        ("Water\nPrevious\nPresent\nUnits\nAmount\n4410\n4478\n91.80\nPay by Friday", 4478, "4478."),
    ],
)
def test_runs_are_paired_only_where_that_is_sound(text, value, expected):
    assert note(text, value) == expected


@pytest.mark.parametrize(
    "text",
    [
        ACCOUNTS,
        "£'000 2031 2030\nSales 96 104",
        "£000 Note 2031 2030\nSales 4 96 104",
        "Year   2031   2030\n   £000   £000\nSales   96   104",
        "£000 2031 2030\nTrading income\nSales 96 104",
    ],
)
def test_a_header_of_periods_names_the_column(text):
    assert f", 2030: 104. {FULL}" in note(text, 104_000)


def test_a_scale_does_not_reach_counts_in_the_prose_after_its_table():
    assert note(ACCOUNTS + "We fed 418 people.", 418) == "We fed 418 people."
    assert note(ACCOUNTS + "We fed 418 people.", 418_000) == ""
    assert note("All figures in thousands. We fed 418 people.", 418_000).endswith(FULL)


def test_a_figure_after_the_table_that_may_be_either_is_left_to_the_model():
    text = ACCOUNTS + "The capital spending was 36."
    assert note(text, 36) == "The capital spending was 36."
    assert note(text, 36_000).endswith(FULL)
    for value in (36, 36_000):
        assert RuleFieldJudge().verify(field_input("capital_spending", value, text))["result"] == "abstain"


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        (TRIP, "York", "TO: York."),
        (TRIP, "2031-05-14", "FROM: 14/05/2031."),
        (TRIP, 41, "Fare 41.00."),
        ("Bill to:    Ship to:\nAsh Mill    Elm Depot", "Elm Depot", "Ship to: Elm Depot."),
        (
            "Out          Back\nLeeds        York\n14/05/2031   15/05/2031",
            "2031-05-15",
            "York, Back: 15/05/2031.",
        ),
        ("Ferry\n       Out     Back\nPort   Dover   Calais", "Calais", "Port, Back: Calais."),
        ("Surname    Okoro\nTown       Hull\nFee        45.00", "Hull", "Town Hull."),
    ],
)
def test_blocks_side_by_side_keep_their_header(text, value, expected):
    assert note(text, value) == expected


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        (PAIRS, "2031-05-05", "Flown 5 May 2031."),
        ("Km out 1,204  Km in 1,311", 1311, "Km in 1,311."),
        ("Adults 2, children 3, pets 1", 3, "children 3."),
        ("Ordered Blue Oak, sent Red Pine", "Red Pine", "sent Red Pine."),
        ("Buyer: Ann Lee   Seller: Bo Chan", "Ann Lee", "Buyer: Ann Lee."),
    ],
)
def test_a_line_of_pairs_is_narrowed_to_the_values_own(text, value, expected):
    assert note(text, value) == expected


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("Option B, new roof: £9,800", 9800),
        ("Fees: adult 5, child 3", 3),
        ("Price $80, now $65", 80),
        ("Fee $80, if late $95", 80),
        ("Ann Lee   Director   Leeds   52,000", 52000),
        ("Fee 12 is owed to us by 14 May 2031", 12),
    ],
)
def test_words_that_bear_on_the_value_are_kept(line, value):
    assert note(line, value) == " ".join(line.split()) + "."


def test_a_label_that_two_lines_have_is_not_cut_from_its_line():
    text = "Outward 3 May 2031   Departs 09:15\nReturn 9 May 2031   Departs 17:40"
    assert note(text, "17:40") == "Return 9 May 2031 Departs 17:40."


@pytest.mark.parametrize(
    ("text", "value", "later"),
    [
        (HEARING + "The hearing is postponed to 22 April 2031.", "2031-03-04", "22 April 2031"),
        (HEARING + "Agreed 2 March 2031: we now meet on 9 May 2031.", "2031-03-04", "9 May 2031"),
        ("Rent: £900\n\nADDENDUM\nThe rent is £950.", 900, "£950"),
        ("Cabin: Birch\nYour cabin is changed to Aspen.", "Birch", "Aspen"),
        (MARKS, 68, "66"),
    ],
)
def test_a_later_change_is_shown(text, value, later):
    assert later in note(text, value).partition(" But ")[2]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (HEARING + "The fee is now £40.", "2031-03-04"),
        (HEARING + "Revised 2 March 2031", "2031-03-04"),
        (HEARING + "Lunch is moved to 5 May 2031.\nThe gala dinner is moved to 6 May 2031.", "2031-03-04"),
        ("The talk is moved to 9 May 2031.\n" + HEARING, "2031-03-04"),
        ("Total 9.02\nRounding 0.02", 9.02),
        ("We asked 612 and chose 348.\nErratum: that is 384, not 348.", 612),
        (MARKS, 70),
        (MARKS.replace("final is", "mark is"), 70),
        ("You put in £300.\nIt now stands at £77,000.", 300),
        ("You asked for $900.\nOur adjuster put it at $700.", 900),
    ],
)
def test_a_change_to_something_else_is_not(text, value):
    said = note(text, value)
    assert said
    assert "But" not in said
